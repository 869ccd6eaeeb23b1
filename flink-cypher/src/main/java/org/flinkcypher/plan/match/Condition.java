package org.flinkcypher.plan.match;

import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.jspecify.annotations.Nullable;

/** One conjunct of a {@code MATCH}, with what the search needs to know to place it. Two are equal only if they are one. */
final class Condition {
    private final Expression test;
    private final Set<Variable> variables;
    private final Set<Variable> columns;
    private final boolean movable;
    private final boolean implied;
    private final @Nullable Variable failure;

    private Condition(Catalog catalog, Expression test, boolean implied, boolean movable, @Nullable Variable failure) {
        this.test = test;
        this.implied = implied;
        this.failure = failure;
        variables = Expressions.variables(test);
        columns = catalog.columnsRead(test);
        this.movable = movable;
    }

    static Condition of(Catalog catalog, Expression test) {
        return new Condition(
                catalog,
                test,
                false,
                EarlyTests.isMovable(test),
                Safety.isSafePredicate(test) ? null : catalog.fresh("", Type.STORED));
    }

    /** One that follows from the others, and so is worth testing only to drop rows early. */
    static Condition implied(Catalog catalog, Expression test) {
        return new Condition(catalog, test, true, true, null);
    }

    /** One that is left for after the pattern. */
    static Condition last(Catalog catalog, Expression test) {
        return new Condition(catalog, test, false, false, null);
    }

    /** The same test of other variables. */
    Condition substituting(Catalog catalog, Map<Variable, Read> others) {
        return new Condition(catalog, Expressions.substitute(test, others), implied, movable, failure);
    }

    Expression test() {
        return test;
    }

    Set<Variable> variables() {
        return variables;
    }

    /** As {@link Catalog#columnsRead}. */
    Set<Variable> columns() {
        return columns;
    }

    boolean isMovable() {
        return movable;
    }

    boolean isImplied() {
        return implied;
    }

    /** For a test that can fail, the variable that holds its failure once it has been applied early. */
    @Nullable
    Variable failure() {
        return failure;
    }

    /** Whether all that it asks is that two relationships differ. */
    boolean keepsApart() {
        return tellsTwoApart() && variables.stream().allMatch(id -> id.type().kind() == Type.Kind.RELATIONSHIP);
    }

    /** The same of two nodes or two relationships. */
    boolean tellsTwoApart() {
        return variables.size() == 2
                && test instanceof Operate e
                && e.operation() == Operation.NOT_EQUAL
                && e.operands().stream()
                        .allMatch(side ->
                                side instanceof Read id && id.variable().type().isEntity());
    }
}
