package org.flinkcypher.operator.join;

import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;

/** The inner join, and a row of nulls for each left row that has no match. That row comes and goes with the matches. */
final class OuterMatcher implements Combination {
    private final JoinSpec spec;
    private final OperatorContext context;
    private final Matcher matcher;
    private final ChangedKeys changedKeys;

    OuterMatcher(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        matcher = new Matcher(spec, context);
        changedKeys = new ChangedKeys(spec);
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        boolean[] matched = matcher.emitAndMark(changes, right);
        emitWithNulls(changes.where(row -> !matched[row]));
    }

    @Override
    public void rightChanged(List<Batch> changes, Side left, Side right) {
        if (spec.condition().equals(Expression.TRUE)) {
            changes.forEach(batch -> matcher.emitPairs(batch, left));
            changedKeys.applyAndFindCrossings(
                    changes, left, right, rows -> emitWithNulls(rows.negated()), this::emitWithNulls);
            return;
        }
        Side changed =
                new Side(spec.keys(), spec.rightWidth(), new Csr(Side.storedWidth(spec.keys(), spec.rightWidth())));
        changes.forEach(changed::add);
        List<Batch> affected = changedKeys.leftRows(changes, left).stream()
                .map(rows -> {
                    boolean[] matchesChange = matcher.mark(rows, changed);
                    return rows.where(row -> matchesChange[row]);
                })
                .toList();
        List<boolean[]> before =
                affected.stream().map(rows -> matcher.mark(rows, right)).toList();
        matcher.rightChanged(changes, left, right);
        for (int i = 0; i < affected.size(); i++) {
            boolean[] had = before.get(i);
            boolean[] has = matcher.mark(affected.get(i), right);
            emitWithNulls(affected.get(i).where(row -> has[row] && !had[row]).negated());
            emitWithNulls(affected.get(i).where(row -> had[row] && !has[row]));
        }
    }

    private void emitWithNulls(Batch rows) {
        if (!rows.isEmpty()) {
            Column nulls = Column.constant(null, rows.size());
            Column[] columns = spec.outputs().stream()
                    .map(column -> column < spec.leftWidth() ? rows.column(column) : nulls)
                    .toArray(Column[]::new);
            context.emit(new Batch(columns, rows.weights(), rows.size()));
        }
    }
}
