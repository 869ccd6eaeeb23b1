package org.flinkcypher.plan.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** Sets of nodes that have plans of their own. To a pattern, being in one is a field of a node, like a label. */
public final class NodeSets {
    private final List<Members> sets = new ArrayList<>();
    private final FieldVariables fields;

    private record Members(Plan plan, Variable node) {}

    NodeSets(FieldVariables fields) {
        this.fields = fields;
    }

    /** Adds the set of the nodes that a plan has in a variable, and gives the test of that variable. */
    public Operate add(Plan members, Variable node) {
        sets.add(new Members(members.keeping(List.of(node)), node));
        return new Operate(Operation.IN_NODE_SET, new Read(node), new Literal(sets.size() - 1L));
    }

    /** The tests in an expression, once each. */
    public static List<Operate> testsIn(Expression expression) {
        List<Operate> tests = new ArrayList<>();
        Expressions.walk(expression, part -> {
            if (part instanceof Operate e && e.operation() == Operation.IN_NODE_SET && !tests.contains(e)) {
                tests.add(e);
            }
        });
        return tests;
    }

    public static Variable nodeOf(Operate test) {
        return ((Read) test.operands().get(0)).variable();
    }

    /** The field that holds a test's verdict. */
    Variable fieldOf(Operate test) {
        return fields.membership(nodeOf(test), numberOf(test));
    }

    /** The rows with that field. */
    Rows lookUp(Rows rows, Operate test) {
        Members members = sets.get(numberOf(test));
        Joining joining = new Joining(
                        Node.Role.JOIN, "(" + ExpressionText.of(nodeOf(test)) + ") among the nodes that pass")
                .on(List.of(nodeOf(test)), List.of(members.node), rows.facts().isNonNull(nodeOf(test)))
                .exists(fieldOf(test));
        return rows.has(fieldOf(test)) ? rows : rows.with(joining.of(rows.plan(), members.plan));
    }

    private static int numberOf(Operate test) {
        return Math.toIntExact(
                (Long) Objects.requireNonNull(((Literal) test.operands().get(1)).value()));
    }
}
