package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path pattern in its most general form: leg {@code i} leads from stop {@code i} to the next. Its variables are its own,
 * and each stands in one place. What the text names twice, or has bound before, is an equality in a condition.
 *
 * @param where reads the stops, the hops of single legs, the lists of repeated ones, the path, and earlier variables
 */
public record GeneralPath(List<Variable> stops, List<Leg> legs, Expression where, Repeats repeats)
        implements Serializable {
    /** What a path may pass more than once. */
    public enum Repeats {
        ANYTHING,
        NODES,
        NOTHING
    }

    /**
     * One hop, whose nodes are its two stops, or else some hops that repeat.
     *
     * @param times null for the former
     * @param lists if it repeats, for each of its {@link #elements}, the list of all that it has matched
     * @param where must hold of each repetition
     */
    public record Leg(
            List<Variable> nodes,
            List<Pattern.Hop> hops,
            Pattern.@Nullable Length times,
            List<Variable> lists,
            Expression where)
            implements Serializable {
        /** The nodes, and then the relationships. */
        public List<Variable> elements() {
            return Stream.concat(nodes.stream(), hops.stream().map(Pattern.Hop::variable))
                    .toList();
        }

        public int min() {
            return times == null ? 1 : times.min();
        }

        public int max() {
            return times == null ? 1 : times.max();
        }

        /** For a leg of one hop, which becomes a variable length if it repeats. */
        public Pattern.Hop asHop() {
            Pattern.Hop hop = hops.get(0);
            return times == null ? hop : new Pattern.Hop(lists.get(2), hop.types(), hop.direction(), times);
        }

        public Leg withWhere(Expression condition) {
            return new Leg(nodes, hops, times, lists, condition);
        }
    }

    public GeneralPath mapExpressions(UnaryOperator<Expression> change) {
        return new GeneralPath(
                stops,
                legs.stream()
                        .map(leg -> leg.withWhere(change.apply(leg.where())))
                        .toList(),
                change.apply(where),
                repeats);
    }

    /** The stops and the elements of all legs. */
    public Set<Variable> elements() {
        Set<Variable> all = new LinkedHashSet<>(stops);
        legs.forEach(leg -> all.addAll(leg.elements()));
        return all;
    }
}
