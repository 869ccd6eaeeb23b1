package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;

/**
 * A join's right side without its computed columns, which are then computed for the pairs instead. What is left can be read from
 * the graph's own index, so that a query from a few nodes need not go through a whole table.
 *
 * @param values the variables that the join no longer gives, as expressions over those that it does
 */
record ComputedLater(Node.Join join, JoinColumns columns, Flow right, Map<Variable, Expression> values) {
    static ComputedLater none(Node.Join join, JoinColumns columns, Flow right) {
        return new ComputedLater(join, columns, right, Map.of());
    }

    static ComputedLater of(Node.Join join, JoinColumns columns, Flow right) {
        int keys = columns.keys().count();
        List<Variable> kept = new ArrayList<>();
        Map<Variable, Expression> givenAs = new HashMap<>();
        Map<Variable, Expression> later = new LinkedHashMap<>();
        for (Variable variable : columns.right()) {
            Expression value = right.resolve(new Read(variable));
            Variable given = kept.size() < keys ? columns.left().get(kept.size()) : variable;
            boolean isColumn =
                    value instanceof Read read && givenAs.putIfAbsent(read.variable(), new Read(given)) == null;
            if (isColumn || kept.size() < keys) {
                kept.add(variable);
            } else {
                later.put(variable, value);
            }
        }
        if (later.isEmpty() || !later.values().stream().allMatch(value -> canWait(value, join))) {
            return none(join, columns, right);
        }

        Map<Variable, Expression> operands = new LinkedHashMap<>();
        for (Variable column : right.columns()) {
            if (!givenAs.containsKey(column)
                    && later.values().stream()
                            .anyMatch(value -> Expressions.variables(value).contains(column))) {
                // The left side may have a column of the same table under the same name.
                Variable operand = new Variable(Integer.MIN_VALUE + operands.size(), column.name(), column.type());
                operands.put(operand, new Read(column));
                givenAs.put(column, new Read(operand));
                kept.add(operand);
            }
        }
        later.replaceAll((variable, value) -> Expressions.substitute(value, givenAs));
        Expression condition = Expressions.substitute(join.condition(), later);
        later.keySet().retainAll(columns.outputs());
        Set<Variable> outputs = new LinkedHashSet<>(columns.outputs());
        outputs.removeAll(later.keySet());
        later.values().forEach(value -> outputs.addAll(Expressions.variables(value)));
        return new ComputedLater(
                join.where(condition),
                new JoinColumns(
                        columns.keys(),
                        columns.left(),
                        kept,
                        kept.subList(keys, kept.size()),
                        ReadVariables.concat(columns.left(), kept),
                        columns.operand(),
                        List.copyOf(outputs)),
                right.with(operands),
                later);
    }

    /** In an outer join, the value must come out null for a row without a match. */
    private static boolean canWait(Expression value, Node.Join join) {
        return join.range() == null
                && join.summary() == null
                && (join.kind() == JoinSpec.Kind.INNER
                        ? !Safety.isRandom(value)
                        : join.kind() == JoinSpec.Kind.OUTER && Flow.isField(value));
    }
}
