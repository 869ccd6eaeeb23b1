package org.flinkcypher.plan.rule;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.GraphAccess;

/** Writes an expression in terms of what some projections read, so that it can be evaluated before them. */
final class Projections {
    /** Keeps a chain of names that each use the last one twice from doubling the query. */
    private static final int MOST_GROWTH = 200;

    private Projections() {}

    /** Empty where it needs a value that is drawn at random, reads the graph, is large, or is read by a subquery. */
    static Optional<Expression> inlined(Expression expression, List<Clause.Let> lets) {
        Expression inlined = expression;
        int most = Expressions.size(expression) + MOST_GROWTH;
        for (Clause.Let let : Lists.reverse(lets)) {
            if (Expressions.variables(inlined).contains(let.variable())) {
                if (!EarlyTests.isMovable(let.value())
                        || GraphAccess.occursIn(inlined)
                        || Expressions.size(let.value()) > MOST_GROWTH) {
                    return Optional.empty();
                }
                inlined = Expressions.substitute(inlined, Map.of(let.variable(), let.value()));
                if (Expressions.size(inlined) > most) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(inlined);
    }
}
