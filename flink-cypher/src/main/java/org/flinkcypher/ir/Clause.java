package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.error.Position;

/**
 * One step from rows to rows. Scoping is already done: a variable that {@code WITH} passes on or renames stays the same
 * {@link Variable}, and one that it drops is never read again. Nested clauses read outer variables directly and run
 * once for each outer row, so that those variables also outlast a nested {@link Aggregate}.
 */
public sealed interface Clause extends Serializable {

    /** No relationship is used twice across the patterns. */
    record Match(boolean optional, List<Pattern> patterns, Expression where, Position position) implements Clause {}

    record Unwind(Expression list, Variable item) implements Clause {}

    /** Adds a variable to each row. */
    record Let(Variable variable, Expression value) implements Clause {}

    record Filter(Expression predicate) implements Clause {}

    /** One row for each group, with only the keys and the results. With no aggregations, {@code DISTINCT}. */
    record Aggregate(List<Variable> keys, List<Aggregation> aggregations) implements Clause {}

    record OrderBy(List<SortItem> items) implements Clause {}

    /** Both expressions read no variable. A missing {@code SKIP} is 0, a missing {@code LIMIT} the largest integer. */
    record Slice(Expression skip, Expression limit, Position position) implements Clause {}

    /** {@code CALL { }}: each row is joined with the rows of the body, which adds the results to it. */
    record Call(boolean optional, List<Clause> body, List<Variable> results) implements Clause {}

    /** {@code UNION ALL}, always first among its clauses. {@code UNION} is this followed by an {@link Aggregate}. */
    record Union(List<Branch> branches, List<Variable> results) implements Clause {}

    record Branch(List<Clause> clauses, List<Variable> results) implements Serializable {}

    record Aggregation(Variable result, AggregateFunction function, boolean distinct, List<Expression> arguments)
            implements Serializable {}

    record SortItem(Expression key, boolean descending) implements Serializable {}
}
