package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.error.Position;
import org.jspecify.annotations.Nullable;

/** An expression whose names are resolved. It holds no aggregate: those stand in {@link Clause.Aggregate}. */
public sealed interface Expression extends Serializable {
    Expression TRUE = new Literal(true);
    Expression FALSE = new Literal(false);
    Expression NULL = new Literal(null);

    record Literal(@Nullable Object value) implements Expression {}

    /** It is replaced before a plan runs, and so never evaluated. */
    record Parameter(String name) implements Expression {}

    record Read(Variable variable) implements Expression {}

    /** A property of a node or relationship, an entry of a map, or a component of a temporal value. */
    record Property(Expression target, String key, Origin origin) implements Expression {
        public Property(Expression target, String key) {
            this(target, key, Origin.UNKNOWN);
        }
    }

    /** Tests a node, a relationship, or (in plans) a list of labels or the name of a type. */
    record HasLabels(Expression target, LabelTest test) implements Expression {}

    record Operate(Operation operation, List<Expression> operands, Origin origin) implements Expression {
        public Operate(Operation operation, List<Expression> operands) {
            this(operation, operands, Origin.UNKNOWN);
        }

        public Operate(Operation operation, Expression... operands) {
            this(operation, List.of(operands));
        }
    }

    /** A call of a scalar function, by its lower-case name. */
    record Call(String function, List<Expression> arguments, Origin origin) implements Expression {
        public Call(String function, List<Expression> arguments) {
            this(function, arguments, Origin.UNKNOWN);
        }

        public Call(String function, Expression... arguments) {
            this(function, List.of(arguments));
        }
    }

    /** The result beside the first condition that is true. Only that result is evaluated. */
    record Case(List<Expression> conditions, List<Expression> results, Expression otherwise) implements Expression {}

    /** {@code [item IN list WHERE filter | result]}. */
    record Comprehension(Variable item, Expression list, Expression filter, Expression result) implements Expression {}

    record Quantified(Quantifier quantifier, Variable item, Expression list, Expression predicate)
            implements Expression {
        public Quantified withPredicate(Expression other) {
            return new Quantified(quantifier, item, list, other);
        }
    }

    record Reduce(Variable accumulator, Expression initial, Variable item, Expression list, Expression step)
            implements Expression {}

    /**
     * Clauses that run once for the current row, and may read its variables. A pattern predicate is an {@code EXISTS}
     * of one match, and a pattern comprehension a {@code COLLECT}. The planner replaces it, so it is never evaluated.
     *
     * @param result what {@code COLLECT} gathers from each row, nulls included; {@link #TRUE} for the other kinds
     * @param position null where a rule has made it
     */
    record Subquery(
            SubqueryKind kind,
            List<Clause> clauses,
            Expression result,
            @Nullable Position position) implements Expression {}

    enum Quantifier {
        ALL,
        ANY,
        NONE,
        SINGLE
    }

    enum SubqueryKind {
        EXISTS,
        COUNT,
        COLLECT
    }
}
