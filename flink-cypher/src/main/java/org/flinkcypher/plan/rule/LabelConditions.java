package org.flinkcypher.plan.rule;

import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Variable;

/** A route has its nodes' labels among its conditions, where a pattern has them at the nodes. */
final class LabelConditions {
    private LabelConditions() {}

    static LabelTest of(Variable node, Expression condition) {
        return LabelTest.allOf(Expressions.conjuncts(condition).stream()
                .filter(test -> testsOneOf(List.of(node), test))
                .map(test -> ((HasLabels) test).test())
                .toList());
    }

    /** The parts of a condition that are no test of these nodes' labels. */
    static List<Expression> besides(Expression condition, List<Variable> nodes) {
        return Expressions.conjuncts(condition).stream()
                .filter(test -> !testsOneOf(nodes, test))
                .toList();
    }

    static boolean testsOneOf(List<Variable> nodes, Expression test) {
        return test instanceof HasLabels has && has.target() instanceof Read node && nodes.contains(node.variable());
    }
}
