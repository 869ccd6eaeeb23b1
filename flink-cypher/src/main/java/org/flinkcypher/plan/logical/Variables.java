package org.flinkcypher.plan.logical;

import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/** Makes variables that no other in the query shares an id with. */
public final class Variables {
    private int next;

    public Variables(int variablesInQuery) {
        next = variablesInQuery;
    }

    public Variable fresh(String name, Type type) {
        return new Variable(next++, name, type);
    }
}
