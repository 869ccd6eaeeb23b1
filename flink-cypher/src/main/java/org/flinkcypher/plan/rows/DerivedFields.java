package org.flinkcypher.plan.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** Values of a node or relationship that operators compute, and that a pattern can test as early as a stored property. */
public final class DerivedFields {
    private final List<Derivation> derivations = new ArrayList<>();
    private final FieldVariables fields;

    private interface Derivation {
        Rows add(Rows rows, Variable element, Variable field);
    }

    DerivedFields(FieldVariables fields) {
        this.fields = fields;
    }

    /** Whether a node is among those that a plan has in the same variable. */
    public Operate membership(Plan members, Variable node) {
        Plan set = members.keeping(List.of(node));
        return add(
                Operation.IN_NODE_SET,
                node,
                (rows, element, field) -> rows.with(new Joining(
                                Node.Role.JOIN, "(" + ExpressionText.of(element) + ") among the nodes that pass")
                        .on(List.of(element), List.of(node), rows.facts().isNonNull(element))
                        .exists(field)
                        .of(rows.plan(), set)));
    }

    /** The clock for a comparison with one element. */
    public Operate reading(ClockComparison comparison, Variable compared) {
        return add(
                Operation.CLOCK_READING,
                compared,
                (rows, element, field) -> comparison.withReading(
                        rows,
                        Expressions.substitute(comparison.operand(), Map.of(compared, new Read(element))),
                        field));
    }

    /** Where an expression reads such fields, once each. */
    public static List<Operate> readsIn(Expression expression) {
        List<Operate> reads = new ArrayList<>();
        Expressions.walk(expression, part -> {
            if (part instanceof Operate e && GraphAccess.isDerivedField(e) && !reads.contains(e)) {
                reads.add(e);
            }
        });
        return reads;
    }

    public static Variable elementOf(Operate read) {
        return ((Read) read.operands().get(0)).variable();
    }

    Variable fieldOf(Operate read) {
        return fields.derived(
                elementOf(read), numberOf(read), read.operation() == Operation.IN_NODE_SET ? "passes" : "now");
    }

    Rows addTo(Rows rows, Operate read) {
        return derivations.get(numberOf(read)).add(rows, elementOf(read), fieldOf(read));
    }

    private Operate add(Operation operation, Variable element, Derivation derivation) {
        derivations.add(derivation);
        return new Operate(operation, new Read(element), new Literal(derivations.size() - 1L));
    }

    private static int numberOf(Operate read) {
        return Math.toIntExact(
                (Long) Objects.requireNonNull(((Literal) read.operands().get(1)).value()));
    }
}
