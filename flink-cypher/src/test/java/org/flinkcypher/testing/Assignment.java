package org.flinkcypher.testing;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.ValueKind;

/** A row of the naive evaluator: one variable's value in front of an earlier row. */
record Assignment(int variable, Object value, Assignment earlier) {
    static final Assignment EMPTY = new Assignment(-1, null, null);

    /** The planner takes a variable's type as a guarantee, so every value is checked against it. */
    Assignment with(Variable added, Object addedValue) {
        if (!fits(addedValue, added.type())) {
            throw new AssertionError(added + " cannot hold " + addedValue);
        }
        return new Assignment(added.id(), addedValue, this);
    }

    Assignment with(List<Variable> variables, List<Object> values) {
        Assignment row = this;
        for (int i = 0; i < variables.size(); i++) {
            row = row.with(variables.get(i), values.get(i));
        }
        return row;
    }

    boolean has(Variable wanted) {
        return find(wanted) != null;
    }

    Object get(Variable wanted) {
        Assignment found = find(wanted);
        if (found == null) {
            throw new AssertionError(wanted + " is read before it is bound");
        }
        return found.value;
    }

    List<Object> values(List<Variable> variables) {
        List<Object> values = new ArrayList<>();
        variables.forEach(wanted -> values.add(get(wanted)));
        return values;
    }

    private static boolean fits(Object value, Type type) {
        return value == null
                || switch (type.kind()) {
                    case ANY -> true;
                    case NULL -> false;
                    case STORED -> isStored(value);
                    case NUMBER -> value instanceof Number;
                    case TEMPORAL -> value instanceof Temporal || value instanceof DurationValue;
                    case LIST ->
                        value instanceof List<?> list && list.stream().allMatch(item -> fits(item, type.item()));
                    default -> ValueKind.of(value).name().equals(type.kind().name());
                };
    }

    private static boolean isStored(Object value) {
        Object inside = value instanceof Map<?, ?> map ? map.values() : value;
        return inside instanceof Collection<?> items
                ? items.stream().allMatch(Assignment::isStored)
                : !(value instanceof Entity || value instanceof PathValue);
    }

    private Assignment find(Variable wanted) {
        Assignment row = this;
        while (row != null && row.variable != wanted.id()) {
            row = row.earlier;
        }
        return row;
    }
}
