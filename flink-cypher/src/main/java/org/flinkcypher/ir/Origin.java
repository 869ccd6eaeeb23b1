package org.flinkcypher.ir;

import java.io.Serializable;
import org.flinkcypher.error.Position;
import org.jspecify.annotations.Nullable;

/**
 * Where the text has an expression. All origins are equal and none is serialized, so that equal work is still shared
 * between queries, and a query that is only laid out anew keeps its state.
 */
public final class Origin implements Serializable {
    public static final Origin UNKNOWN = new Origin(null);

    private static final long serialVersionUID = 1L;

    private final transient @Nullable Position position;

    public Origin(@Nullable Position position) {
        this.position = position;
    }

    /** Null for a kind of expression that keeps none, and for one that the planner has made. */
    public static @Nullable Position of(Expression expression) {
        if (expression instanceof Expression.Operate e) {
            return e.origin().position;
        } else if (expression instanceof Expression.Call e) {
            return e.origin().position;
        }
        return expression instanceof Expression.Property e ? e.origin().position : null;
    }

    /** The same expression from this origin, if its kind keeps one. */
    public Expression give(Expression expression) {
        if (expression instanceof Expression.Operate e) {
            return new Expression.Operate(e.operation(), e.operands(), this);
        } else if (expression instanceof Expression.Call e) {
            return new Expression.Call(e.function(), e.arguments(), this);
        }
        return expression instanceof Expression.Property e
                ? new Expression.Property(e.target(), e.key(), this)
                : expression;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Origin;
    }

    @Override
    public int hashCode() {
        return 0;
    }

    @Override
    public String toString() {
        return "origin";
    }
}
