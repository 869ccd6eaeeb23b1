package org.flinkcypher.expression;

import java.util.List;
import java.util.function.BiFunction;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Operations;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Turns an expression into kernels. A part that has none runs as closures, with all that is below it. */
final class KernelCompiler {
    private final List<Variable> layout;

    KernelCompiler(List<Variable> layout) {
        this.layout = layout;
    }

    Kernel compile(Expression expression) {
        if (expression instanceof Expression.Read read) {
            int column = ClosureCompiler.columnOf(read.variable(), layout);
            return rows -> rows.column(column);
        } else if (ClosureCompiler.isConstant(expression)) {
            return new Constant(RowExpression.compile(expression, List.of()));
        } else if (expression instanceof Expression.Operate operate) {
            return operate(operate);
        } else if (expression instanceof Expression.Case choice) {
            return Branches.choose(
                    conditions(choice.conditions()), compileAll(choice.results()), compile(choice.otherwise()));
        } else if (expression instanceof Expression.Call call && ClosureCompiler.isCoalesce(call)) {
            return Branches.coalesce(compileAll(call.arguments()));
        } else if (expression instanceof Expression.HasLabels hasLabels) {
            Kernel target = compile(hasLabels.target());
            LabelCheck check = new LabelCheck(hasLabels.test());
            RowLoop loop = new RowLoop(expression);
            return rows -> {
                Column targets = target.evaluate(rows);
                return loop.run(rows, row -> check.test(targets, row));
            };
        }
        return rowByRow(expression);
    }

    /** Gives only booleans and nulls, so that a row's bits are 1 just where it is true. */
    Kernel condition(Expression expression) {
        Kernel kernel = compile(expression);
        RowLoop loop = new RowLoop(expression);
        return rows -> {
            Column values = kernel.evaluate(rows);
            return isLogical(values, rows.size) ? values : loop.run(rows, row -> Operations.truth(values.get(row)));
        };
    }

    private static boolean isLogical(Column values, int size) {
        if (!values.isAll(Column.BOOLEAN)) {
            for (int row = 0; row < size; row++) {
                if (values.tag(row) != Column.BOOLEAN && !values.isNull(row)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Kernel operate(Expression.Operate operate) {
        Operation operation = operate.operation();
        List<Expression> operands = operate.operands();
        return switch (operation) {
            case AND, OR -> Branches.connective(operation == Operation.OR, conditions(operands));
            case NOT -> Primitives.not(condition(operands.get(0)));
            case IS_NULL, IS_NOT_NULL -> Primitives.isNull(operation == Operation.IS_NULL, compile(operands.get(0)));
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                Primitives.comparison(operation, compile(operands.get(0)), compile(operands.get(1)));
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER ->
                Primitives.arithmetic(operate, compile(operands.get(0)), compile(operands.get(1)));
            case TRY -> unlessFailing(operands.get(0), operate, (values, size) -> values);
            case FAILURE -> unlessFailing(operands.get(0), operate, (values, size) -> Column.constant(null, size));
            case SORT_KEY -> Primitives.sortKey(compile(operands.get(0)));
            case AT_MOST_ABOVE -> Primitives.atMostAbove(compileAll(operands));
            case JOIN_KEY -> Primitives.joinKey(compile(operands.get(0)));
            case IN -> in(operands.get(0), operands.get(1), operate);
            default -> rowByRow(operate);
        };
    }

    /** A list that is made anew for each row is better left in closures, where it is not hashed into a column. */
    private Kernel in(Expression value, Expression list, Expression whole) {
        if (!(list instanceof Expression.Read) && !ClosureCompiler.isConstant(list)) {
            return rowByRow(whole);
        }
        Kernel left = compile(value);
        Kernel right = compile(list);
        Membership membership = new Membership();
        RowLoop loop = new RowLoop(whole);
        return rows -> {
            Column values = left.evaluate(rows);
            Column lists = right.evaluate(rows);
            return loop.run(rows, row -> membership.test(values, row, lists.get(row)));
        };
    }

    /** Failures are rare, so a batch that has one is evaluated again, row by row. */
    private Kernel unlessFailing(Expression attempted, Expression whole, BiFunction<Column, Integer, Column> result) {
        Kernel attempt = compile(attempted);
        Kernel carefully = rowByRow(whole);
        return rows -> {
            KernelRows tried = rows.afresh();
            Column values = attempt.evaluate(tried);
            return tried.anyFailed() ? carefully.evaluate(rows) : result.apply(values, rows.size);
        };
    }

    private Kernel rowByRow(Expression expression) {
        RowExpression compiled = RowExpression.compile(expression, layout);
        RowLoop loop = new RowLoop(expression);
        return rows -> loop.run(rows, row -> compiled.evaluate(rows, row));
    }

    private Kernel[] compileAll(List<Expression> expressions) {
        return expressions.stream().map(this::compile).toArray(Kernel[]::new);
    }

    private Kernel[] conditions(List<Expression> expressions) {
        return expressions.stream().map(this::condition).toArray(Kernel[]::new);
    }

    /** Works its value out, and hashes it, when a row first needs it. */
    private static final class Constant implements Kernel {
        private final RowExpression expression;
        private final Column value = new Column(1);
        private Column repeated = new Column(0);
        private @Nullable EvaluationException failure;

        Constant(RowExpression expression) {
            this.expression = expression;
        }

        @Override
        public Column evaluate(KernelRows rows) {
            if (rows.size > 0 && value.size() == 0) {
                try {
                    value.add(expression.evaluate());
                } catch (EvaluationException e) {
                    failure = e;
                    value.addNull();
                }
            }
            for (int row = 0; failure != null && row < rows.size; row++) {
                rows.fail(row, failure);
            }
            if (repeated.size() != rows.size) {
                repeated = value.gather(new int[rows.size], rows.size);
            }
            return repeated;
        }
    }
}
