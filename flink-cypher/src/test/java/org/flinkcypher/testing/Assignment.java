package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.ir.Variable;

/** A row of the naive evaluator: one variable's value in front of an earlier row. */
record Assignment(int variable, Object value, Assignment earlier) {
    static final Assignment EMPTY = new Assignment(-1, null, null);

    Assignment with(Variable added, Object addedValue) {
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

    private Assignment find(Variable wanted) {
        Assignment row = this;
        while (row != null && row.variable != wanted.id()) {
            row = row.earlier;
        }
        return row;
    }
}
