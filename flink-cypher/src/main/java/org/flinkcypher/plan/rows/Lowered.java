package org.flinkcypher.plan.rows;

import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;

/** An expression over the columns of some rows, which have gained whatever it needs. */
public record Lowered(Rows rows, Expression value) {
    public Rows.Named named(String name) {
        return rows.name(value, name);
    }

    public Rows asFilter() {
        return rows.filter(value);
    }

    public Rows as(Variable variable) {
        return rows.let(variable, value);
    }
}
