package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.semantics.Types;

/**
 * Reads a list of properties from its elements, so that a condition on it is one on the steps of a path.
 *
 * <pre>
 * Before: [t IN ts | t.at][i]    size([t IN ts | t.at])    all(x IN [t IN ts | t.at] WHERE x &gt; 0)
 * After:  ts[i].at               size(ts)                  all(t IN ts WHERE t.at &gt; 0)
 * </pre>
 */
final class ReadThroughComprehension implements ExpressionRule {
    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        List<Expression> operands = expression instanceof Reduce ? List.of() : Expressions.children(expression);
        if (operands.isEmpty()
                || !(operands.get(0) instanceof Comprehension mapped
                        && mapped.filter().equals(Expression.TRUE)
                        && mapped.result() instanceof Property property
                        && property.target().equals(new Read(mapped.item()))
                        && (Types.of(mapped.list()).equals(Type.listOf(Type.RELATIONSHIP))
                                || (expression instanceof Quantified && isOfNodesOfPath(mapped.list()))))) {
            return expression;
        }
        if (expression instanceof Operate e && e.operation() == Operation.INDEX) {
            return new Property(
                    new Operate(Operation.INDEX, List.of(mapped.list(), operands.get(1)), e.origin()),
                    property.key(),
                    property.origin());
        } else if (expression instanceof Expression.Call call && call.function().equals("size")) {
            return new Expression.Call("size", mapped.list());
        } else if (expression instanceof Quantified each && !GraphAccess.occursIn(each.predicate())) {
            Variable item = surroundings.fresh(Types.of(mapped.list()).item());
            return new Quantified(
                    each.quantifier(),
                    item,
                    mapped.list(),
                    Expressions.substitute(
                            each.predicate(), Map.of(each.item(), new Property(new Read(item), property.key()))));
        }
        return expression;
    }

    private static boolean isOfNodesOfPath(Expression list) {
        return Types.of(list).equals(Type.listOf(Type.NODE))
                && Expressions.variables(list).stream()
                        .allMatch(read -> read.type().equals(Type.PATH));
    }
}
