package org.flinkcypher.plan.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;

/**
 * Projections, and then {@code ORDER BY} with a small {@code LIMIT}.
 *
 * @param count how many rows reach to the end of the limit
 */
public record Ranking(List<Clause.Let> lets, List<Clause.SortItem> items, long count) {
    public static final long MOST_ROWS = 10_000;

    /** The one with which some clauses begin. */
    public static Optional<Ranking> of(List<Clause> clauses) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, 0);
        return lets.size() + 1 < clauses.size()
                        && clauses.get(lets.size()) instanceof Clause.OrderBy order
                        && clauses.get(lets.size() + 1) instanceof Clause.Slice slice
                        && isSmall(slice.skip())
                        && isSmall(slice.limit())
                        && valueOf(slice.limit()) > 0
                ? Optional.of(new Ranking(lets, order.items(), valueOf(slice.skip()) + valueOf(slice.limit())))
                : Optional.empty();
    }

    public int clauseCount() {
        return lets.size() + 2;
    }

    /** Whether its keys can be written out. A node has only the fields that are read under its own name, so no other name may be read. */
    boolean canBeInlined() {
        Set<Variable> read = new HashSet<>();
        items.forEach(item -> read.addAll(Expressions.variables(item.key())));
        lets.forEach(let -> read.addAll(Expressions.variables(let.value())));
        return lets.stream()
                .map(Clause.Let::variable)
                .noneMatch(name -> name.type().isEntity() && read.contains(name));
    }

    /** The same with the ties broken, and with keys that read none of the projections' variables. */
    Ranking inFull(Demand later) {
        Map<Variable, Expression> values = new HashMap<>();
        List<Clause.Let> inlined = new ArrayList<>();
        for (Clause.Let let : lets) {
            Expression value = Expressions.substitute(let.value(), values);
            values.put(let.variable(), value);
            inlined.add(new Clause.Let(let.variable(), value));
        }
        return new Ranking(
                inlined,
                Stream.concat(
                                items.stream(),
                                later.tieBreakers().stream().map(tie -> new Clause.SortItem(new Read(tie), false)))
                        .map(item -> new Clause.SortItem(Expressions.substitute(item.key(), values), item.descending()))
                        .toList(),
                count);
    }

    private static boolean isSmall(Expression count) {
        return valueOf(count) >= 0 && valueOf(count) <= MOST_ROWS;
    }

    private static long valueOf(Expression count) {
        return count instanceof Literal literal && literal.value() instanceof Long value ? value : -1;
    }
}
