package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.flinkcypher.error.Position;
import org.jspecify.annotations.Nullable;

/**
 * One step from rows to rows. Scoping is already done: a variable that {@code WITH} passes on or renames stays the same
 * {@link Variable}, and one that it drops is never read again. Nested clauses read outer variables directly and run
 * once for each outer row, so that those variables also outlast a nested {@link Aggregate}.
 */
public sealed interface Clause extends Serializable {

    /** No relationship is used twice across the patterns of one scope. */
    record Match(boolean optional, List<Pattern> patterns, Expression where, Position position, List<Hint> hints)
            implements Clause {
        public Match(boolean optional, List<Pattern> patterns, Expression where, Position position) {
            this(optional, patterns, where, position, List.of());
        }

        /** The variables of all patterns, once each. */
        public List<Variable> variables() {
            return patterns.stream()
                    .flatMap(pattern -> pattern.variables().stream())
                    .distinct()
                    .toList();
        }

        public Match withWhere(Expression condition) {
            return new Match(optional, patterns, condition, position, hints);
        }

        /** One clause with the patterns of both, of which each keeps its own rule that no relationship is used twice. */
        public Match and(Match second) {
            int scopes = 1 + patterns.stream().mapToInt(Pattern::scope).max().orElse(0);
            return new Match(
                    false,
                    Stream.concat(
                                    patterns.stream(),
                                    second.patterns.stream().map(pattern -> pattern.inScope(scopes + pattern.scope())))
                            .toList(),
                    Expressions.both(where, second.where),
                    position,
                    Stream.concat(hints.stream(), second.hints.stream()).toList());
        }

        /** Whether it is plain, and each of its hops is one relationship. */
        public boolean isOfSingleHops() {
            return isPlain() && hops().stream().allMatch(hop -> hop.length() == null);
        }

        /** Whether it can pair relationships with each other. */
        public boolean multiplies() {
            return hops().size() > 1 || hops().stream().anyMatch(hop -> hop.length() != null);
        }

        public List<Pattern.Hop> hops() {
            return patterns.stream().flatMap(pattern -> pattern.hops().stream()).toList();
        }

        public Match withLength(Pattern.Hop hop, Pattern.Length length) {
            Pattern.Hop bounded = new Pattern.Hop(hop.variable(), hop.types(), hop.direction(), length);
            return new Match(
                    optional,
                    patterns.stream()
                            .map(pattern -> new Pattern(
                                    pattern.path(),
                                    pattern.selector(),
                                    pattern.nodes(),
                                    pattern.hops().stream()
                                            .map(each -> each.equals(hop) ? bounded : each)
                                            .toList(),
                                    pattern.scope()))
                            .toList(),
                    where,
                    position,
                    hints);
        }

        public Match withHints(List<Hint> others) {
            return new Match(optional, patterns, where, position, others);
        }

        /** Whether each row that fits is a match, with no choice among shortest paths and no row of nulls. */
        public boolean isPlain() {
            return !optional && patterns.stream().allMatch(pattern -> pattern.selector() == Pattern.Selector.ALL);
        }
    }

    /**
     * Pairs nodes with their connected components, whichever way relationships point. A component goes by one of its nodes.
     * One of the two variables may be bound already.
     *
     * @param types a constant list of the relationships' types, or null for all
     */
    record Components(Expression types, @Nullable Links links, Variable node, Variable component, Position position)
            implements Clause {}

    /** Which relationships link a component: those that pass one test, between nodes that pass another. Neither can fail, or reads a row. */
    record Links(Variable relationship, Expression ofRelationship, Variable node, Expression ofNode)
            implements Serializable {}

    /**
     * Gives each row the path between two of its nodes whose relationships weigh least, if there is one.
     *
     * @param types a constant text that says which relationships to follow which way, such as {@code 'ROAD|FERRY>'}
     * @param key a constant: the property that holds a relationship's weight
     * @param missing a constant: the weight of one that lacks it
     */
    record CheapestPath(
            Variable start,
            Variable end,
            Expression types,
            Expression key,
            Expression missing,
            Variable path,
            Variable weight,
            Position position)
            implements Clause {}

    /**
     * Gives each row the paths that fit a route, from a node that it has.
     *
     * @param start the route's first stop or, unless {@code fromLeft}, its last
     * @param end the other of the two, which may be bound already
     * @param counts for each leg, how often the path repeats it
     */
    record Traversal(
            GeneralPath route,
            boolean fromLeft,
            Variable start,
            Variable end,
            Selection selection,
            Variable path,
            Variable counts,
            Position position)
            implements Clause {}

    /**
     * Which of the paths between two nodes are wanted.
     *
     * @param count a constant: how many of the shortest paths, or of the groups of paths of one length
     */
    record Selection(Kind kind, Expression count) implements Serializable {
        public static final Selection ALL = new Selection(Kind.ALL, Expression.NULL);

        public enum Kind {
            ALL,
            PATHS,
            GROUPS
        }
    }

    /** Keeps the rows whose keys have been there in every snapshot for a constant duration. */
    record HeldFor(List<Variable> keys, Expression duration, Position position) implements Clause {}

    record Unwind(Expression list, Variable item) implements Clause {}

    /** Adds a variable to each row. */
    record Let(Variable variable, Expression value) implements Clause {}

    record Filter(Expression predicate) implements Clause {}

    /** One row for each group, with only the keys and the results. With no aggregations, {@code DISTINCT}. */
    record Aggregate(List<Variable> keys, List<Aggregation> aggregations) implements Clause {}

    record OrderBy(List<SortItem> items) implements Clause {}

    /** Both expressions read no variable. A missing {@code SKIP} is 0, a missing {@code LIMIT} the largest integer. */
    record Slice(Expression skip, Expression limit, Position position) implements Clause {}

    /** {@code CALL { }}: each row is joined with the rows of the body, which adds the results to it. */
    record Call(boolean optional, List<Clause> body, List<Variable> results) implements Clause {}

    /** {@code UNION ALL}. Each branch takes all the rows before it. {@code UNION} is this followed by an {@link Aggregate}. */
    record Union(List<Branch> branches, List<Variable> results) implements Clause {}

    record Branch(List<Clause> clauses, List<Variable> results) implements Serializable {}

    /** @param limit how many of its first items a {@code collect} keeps or, if negative, of its last */
    record Aggregation(
            Variable result, AggregateFunction function, boolean distinct, List<Expression> arguments, long limit)
            implements Serializable {
        public Aggregation(Variable result, AggregateFunction function, boolean distinct, List<Expression> arguments) {
            this(result, function, distinct, arguments, Long.MAX_VALUE);
        }

        /** Whether only which rows there are matters to it, and not how often each occurs. */
        public boolean ignoresCopies() {
            return distinct || function == AggregateFunction.MIN || function == AggregateFunction.MAX;
        }
    }

    record SortItem(Expression key, boolean descending) implements Serializable {}
}
