package org.flinkcypher.plan.match;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/** Plans a one-hop {@code OPTIONAL MATCH} from a bound node as one outer expand, with no join back. */
public final class OptionalHops {
    private static final int FEW_ROWS = 10_000;

    private OptionalHops() {}

    /** Empty unless the clause has that shape. */
    public static Optional<Rows> plan(Rows rows, Clause.Match match) {
        return SimplePath.of(rows, match)
                .filter(path -> path.hops().size() == 1 && EarlyTests.isMovable(match.where()))
                .filter(path -> path.endIsBound() || !probesForFew(rows))
                .map(path -> {
                    Rows ready = Safety.isSafePredicate(match.where()) ? rows : rows.awaitingCallers();
                    // Testing a few pairs may beat building an index of the edges that pass.
                    return (rows.target().hasIndexes() ? Stream.of(false, true) : Stream.of(true))
                            .map(filtersEdges -> plan(ready, path, Expressions.conjuncts(match.where()), filtersEdges))
                            .min(Comparator.comparingDouble(way -> way.costOver(ready)))
                            .orElseThrow();
                });
    }

    /** The outer expand would first look up the far end of every relationship in the kept graph. */
    private static boolean probesForFew(Rows rows) {
        return rows.target().probesKeptGraph()
                && rows.catalog().estimator().of(rows.plan()).rows() < FEW_ROWS;
    }

    private static Rows plan(Rows rows, SimplePath path, List<Expression> conjuncts, boolean filtersEdges) {
        Hop hop = path.hops().get(0);
        List<Variable> own = path.endIsBound() ? List.of(hop.variable()) : List.of(hop.variable(), path.end());
        List<Expression> onEdges = conjuncts.stream()
                .filter(test ->
                        filtersEdges && Safety.isSafePredicate(test) && own.containsAll(Expressions.variables(test)))
                .toList();
        Part side = HopSide.of(rows.catalog(), path.graph(), hop, path.start(), onEdges, !path.endIsBound());
        Variable matched = rows.catalog().fresh("matched", Type.BOOLEAN);
        Rows edges = side.rows().let(matched, Expression.TRUE);
        Lowered condition = Entities.lowerForPairs(
                rows,
                edges,
                safeFirst(Stream.concat(
                                conjuncts.stream().filter(test -> !onEdges.contains(test)),
                                path.boundLabelTests().stream())
                        .toList()));
        Rows joined = condition
                .rows()
                .join(
                        new Joining(
                                        Node.Role.EXPAND,
                                        path.graph().describe(hop, path.start()) + (path.endIsBound() ? " into" : ""))
                                .onIds(HopSide.keys(hop, path.start(), path.endIsBound()))
                                .outerIf(true)
                                .where(condition.value())
                                .sharedIf(HopSide.isShared(side)),
                        edges);
        return joined.with(joined.facts().withPresence(own, matched))
                .with(rows.order().ofSingleRow(false));
    }

    /** The conditions that can fail see only the pairs that pass the others. */
    private static Expression safeFirst(List<Expression> conjuncts) {
        List<Expression> unsafe =
                conjuncts.stream().filter(test -> !Safety.isSafePredicate(test)).toList();
        if (unsafe.isEmpty() || conjuncts.size() == 1) {
            return Expressions.and(conjuncts);
        }
        return new Case(
                List.of(Expressions.and(
                        conjuncts.stream().map(EarlyTests::mayHold).toList())),
                List.of(Expressions.and(unsafe)),
                Expression.FALSE);
    }
}
