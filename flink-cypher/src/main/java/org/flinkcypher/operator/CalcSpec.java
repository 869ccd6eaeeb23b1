package org.flinkcypher.operator;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.flinkcypher.expression.BatchExpression;
import org.flinkcypher.expression.BatchPredicate;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows that pass a filter, and computes new columns from them. It has no state.
 *
 * @param perCopy whether each copy of a row is evaluated apart, as {@code rand()} needs
 */
public record CalcSpec(int width, Expression filter, List<Expression> outputs, boolean perCopy)
        implements OperatorSpec {

    @Override
    public Operator create(OperatorContext context) {
        int[] picked = new int[outputs.size()];
        boolean onlyPicks = filter.equals(Expression.TRUE);
        for (int i = 0; onlyPicks && i < picked.length; i++) {
            picked[i] = outputs.get(i) instanceof Expression.Read read ? Layout.indexOf(read.variable()) : -1;
            onlyPicks = picked[i] >= 0;
        }
        return onlyPicks ? (port, changes) -> context.emit(changes.select(picked)) : new Calc(this, context);
    }

    @Override
    public CalcSpec mapExpressions(UnaryOperator<Expression> change) {
        return new CalcSpec(
                width, change.apply(filter), outputs.stream().map(change).toList(), perCopy);
    }

    private static final class Calc implements Operator {
        private final OperatorContext context;
        private final boolean perCopy;
        private final @Nullable BatchPredicate filter;
        private final int[] read;
        private final BatchExpression[] outputs;

        Calc(CalcSpec spec, OperatorContext context) {
            this.context = context;
            perCopy = spec.perCopy();
            filter = spec.filter().equals(Expression.TRUE)
                    ? null
                    : BatchPredicate.compile(spec.filter(), Layout.columns(spec.width()));
            read = Layout.columnsRead(spec.outputs());
            List<Variable> layout = Layout.of(read);
            outputs = new BatchExpression[spec.outputs().size()];
            Arrays.setAll(outputs, i -> BatchExpression.compile(spec.outputs().get(i), layout));
        }

        @Override
        public void accept(int port, Batch changes) {
            if (perCopy) {
                computeEachCopy(changes);
            } else {
                compute(changes);
            }
        }

        private void computeEachCopy(Batch changes) {
            BatchBuilder copies = new BatchBuilder(changes.width());
            for (int row = 0; row < changes.size(); row++) {
                for (long left = Math.abs(changes.weight(row)); left > 0; left--) {
                    copies.addRow(changes, row, Long.signum(changes.weight(row)));
                    if (copies.isFull()) {
                        compute(copies.build());
                    }
                }
            }
            compute(copies.build());
        }

        private void compute(Batch changes) {
            Batch rows = changes.select(read);
            IntFunction<List<Object>> inputRow = changes::row;
            if (filter != null) {
                int[] passed = new int[changes.size()];
                int count = filter.select(changes, passed, new FailedRows(context, changes, inputRow));
                inputRow = row -> changes.row(passed[row]);
                rows = count == changes.size() ? rows : rows.gather(passed, count);
            }
            if (rows.isEmpty()) {
                return;
            }
            FailedRows failures = new FailedRows(context, rows, inputRow);
            Column[] columns = new Column[outputs.length];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = outputs[i].evaluate(rows, failures);
            }
            context.emit(failures.without(new Batch(columns, rows.weights(), rows.size())));
        }
    }
}
