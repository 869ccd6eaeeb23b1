package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Hint;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;

/** Plans one {@code MATCH} as if it were not optional, as far as that needs no subquery. */
public final class MatchPlanner {
    /** Each hop is several operators, and each pair of hops a test that they differ. */
    private static final int MOST_HOPS = 100;

    private MatchPlanner() {}

    /** @param conditions what the rows have yet to meet, in order */
    public record Matched(Rows rows, List<Expression> conditions) {}

    /** @param isPlannedApart tells the conditions that the caller has an operator for */
    public static Matched plan(Rows earlier, Clause.Match match, Demand demand, Predicate<Expression> isPlannedApart) {
        BoundPattern pattern = new BoundPattern(earlier, match);
        PatternGraph graph = pattern.graph();
        if (graph.hops().stream().mapToInt(VariableLength::unrolledHops).sum() > MOST_HOPS) {
            throw new QueryException(
                    ErrorCode.QUERY_TOO_LARGE,
                    "A MATCH can have at most " + MOST_HOPS + " hops, counting a bounded length as its bound",
                    match.position());
        }
        Catalog catalog = earlier.catalog();
        List<Condition> written = pattern.conditions().stream()
                .map(test -> isPlannedApart.test(test) ? Condition.last(catalog, test) : Condition.of(catalog, test))
                .toList();

        List<Condition> conditions = new ArrayList<>(written);
        Differences known = new Differences();
        if (catalog.target().fast()) {
            known.addAll(written);
            known.addUnequalValues(written, graph);
        }
        conditions.addAll(differentRelationships(catalog, graph, known));
        known.impliedAmong(List.copyOf(graph.nodes()))
                .forEach(test -> conditions.add(Condition.implied(catalog, test)));
        Bounds.windows(written, graph).forEach(window -> conditions.add(Condition.implied(catalog, window)));
        Matching matching = new Matching(pattern.input(), graph, conditions, pattern.withPaths(demand), true);
        Part matches = search(matching, match.hints());
        List<Expression> left = new ArrayList<>();
        for (Condition condition : conditions) {
            Variable failure = condition.failure();
            if (matches.pending().contains(condition) && !condition.isImplied()) {
                left.add(condition.test());
            } else if (failure != null && matches.has(failure)) {
                left.add(EarlyTests.raise(failure, condition.test()));
            }
        }
        Rows input = pattern.input();
        Rows rows = input.with(matches.rows().plan())
                .with(new Facts(
                        matches.rows().facts().tables(),
                        matches.rows().facts().nonNull(),
                        input.facts().presence()))
                .with(input.order()
                        .ofSingleRow(input.order().singleRow()
                                && matching.relations().equals(Set.of(Part.INPUT))));
        return new Matched(pattern.buildPaths(rows), left);
    }

    private static Part search(Matching matching, List<Hint> hints) {
        boolean hasShortest = matching.graph().hops().stream().anyMatch(Hop::isShortest);
        return JoinSearch.following(hasShortest ? List.of() : hints, matching)
                .or(() -> Cliques.plan(matching))
                .orElseGet(() -> {
                    Part listed = hasShortest ? ShortestPaths.plan(matching) : JoinSearch.cheapest(matching);
                    return OverlapTerms.cheapest(listed, matching);
                });
    }

    private static List<Condition> differentRelationships(Catalog catalog, PatternGraph graph, Differences known) {

        List<Condition> different = new ArrayList<>();
        List<Hop> hops = graph.hops();
        for (int i = 0; i < hops.size(); i++) {
            for (Hop later : hops.subList(i + 1, hops.size())) {
                if (hops.get(i).scope() == later.scope()
                        && graph.mayOverlap(hops.get(i), later)
                        && !known.keepApart(hops.get(i), later)) {
                    different.add(Condition.of(catalog, different(catalog, hops.get(i), later)));
                }
            }
        }
        return different;
    }

    private static Expression different(Catalog catalog, Hop first, Hop second) {
        Hop.Trail firstTrail = first.trail();
        Hop.Trail secondTrail = second.trail();
        if (secondTrail == null) {
            return firstTrail == null
                    ? new Operate(Operation.NOT_EQUAL, new Read(first.variable()), new Read(second.variable()))
                    : different(catalog, second, first);
        }
        Expression others = new Read(secondTrail.ids());
        if (firstTrail == null) {
            return new Operate(
                    Operation.NOT,
                    new Operate(Operation.IN, new Expression.Call("id", new Read(first.variable())), others));
        }
        Variable id = catalog.fresh("id", Type.INTEGER);
        return new Quantified(
                Quantifier.NONE, id, new Read(firstTrail.ids()), new Operate(Operation.IN, new Read(id), others));
    }
}
