package org.flinkcypher.plan.translate;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;

/** Plans a one-hop {@code OPTIONAL MATCH} from a bound node as one outer expand, with no join back. */
final class OptionalHops {
    private OptionalHops() {}

    /** Tells whether the clause has that shape. */
    static boolean plan(Frame frame, Clause.Match match) {
        Optional<SimplePath> shape =
                SimplePath.of(frame, match).filter(path -> path.edges().size() == 1);
        if (shape.isEmpty() || GraphAccess.occursIn(match.where()) || Safety.isRandom(match.where())) {
            return false;
        }
        if (!Safety.isSafePredicate(match.where())) {
            frame.awaitCallers();
        }
        SimplePath path = shape.get();
        Edge edge = path.edges().get(0);
        Conditions conditions = new Conditions(Expressions.conjuncts(match.where()));
        Hops hops = new Hops(frame.catalog, path.graph(), conditions);
        Hops.Side side = hops.side(edge, path.start(), !path.endIsBound(), hops.filtersEdgesFor(frame));
        Frame edges = side.rows();
        Variable matched = frame.catalog.fresh("matched", Type.BOOLEAN);
        edges.plan = edges.plan.let(matched, Expression.TRUE);

        path.boundLabelTests().forEach(conditions::add);
        Expression condition = lowerForPairs(frame, edges, conditions);
        frame.join(
                hops.expansion(edge, path.start(), path.endIsBound())
                        .outerIf(true)
                        .where(condition)
                        .sharedIf(side.shared()),
                edges);
        frame.presence.put(edge.variable(), matched);
        if (!path.endIsBound()) {
            frame.presence.put(path.end(), matched);
        }
        frame.singleRow = false;
        return true;
    }

    /** The conditions over a row and an edge. Those that can fail see only the pairs that pass the others. */
    private static Expression lowerForPairs(Frame frame, Frame edges, Conditions conditions) {
        Expression safe = Expressions.and(conditions.take(Conditions::isMovable));
        Expression rest = Expressions.and(conditions.pending());
        Expression condition = safe.equals(Expression.TRUE) || rest.equals(Expression.TRUE)
                ? Expressions.and(Expressions.conjuncts(Expressions.and(List.of(safe, rest))))
                : new Case(List.of(safe), List.of(rest), Expression.FALSE);
        return Entities.lowerForPairs(frame, edges, condition);
    }
}
