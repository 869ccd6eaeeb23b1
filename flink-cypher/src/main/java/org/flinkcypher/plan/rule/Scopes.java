package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.GraphAccess;

/** Rewrites expressions from a {@code MATCH} on, for as long as its variables are sure to be there. */
final class Scopes {
    private Scopes() {}

    /** The clauses from the match on. An optional one has its variables only in its own condition. */
    static List<Clause> rewriteFrom(List<Clause> clauses, int index, UnaryOperator<Expression> change) {
        Clause.Match match = (Clause.Match) clauses.get(index);
        List<Clause> rewritten = new ArrayList<>(List.of(match.withWhere(Expressions.rewrite(match.where(), change))));
        boolean inScope = !match.optional();
        for (Clause clause : clauses.subList(index + 1, clauses.size())) {
            rewritten.addAll(
                    inScope
                                    && !(clause instanceof Clause.Call
                                            || clause instanceof Clause.Union
                                            || clause instanceof Clause.Traversal)
                            ? Clauses.mapExpressions(
                                    List.of(clause),
                                    expression -> GraphAccess.occursIn(expression)
                                            ? expression
                                            : Expressions.rewrite(expression, change))
                            : List.of(clause));
            inScope &= !(clause instanceof Clause.Aggregate
                    || clause instanceof Clause.Union
                    || clause instanceof Clause.Slice);
        }
        return rewritten;
    }
}
