package org.flinkcypher.plan.rule;

import org.flinkcypher.ir.Expression;

/** Rewrites an expression into a simpler one with the same value. It may spare an error, and never adds one. */
interface ExpressionRule {
    /** The expression itself where the rule does not apply. Its operands have been rewritten already. */
    Expression apply(Expression expression, Surroundings surroundings);
}
