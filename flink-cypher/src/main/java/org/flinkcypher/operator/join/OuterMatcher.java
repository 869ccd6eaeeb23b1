package org.flinkcypher.operator.join;

import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.index.VersionedCsr;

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
        emitWithNulls(changes.where(matcher.emitAndMark(changes, right), false));
    }

    @Override
    public void rightChanged(List<Batch> changes, Side left, Side right) {
        changes.forEach(batch -> emitPairs(batch, left));
        if (spec.condition().equals(Expression.TRUE)) {
            degreesChanged(changes, left, right);
            return;
        }
        VersionedCsr index = new IndexSpec(spec.keys(), spec.rightWidth(), false, false).build(changes);
        Side changed = Side.whole(spec.keys(), spec.rightWidth(), index);
        changedKeys.leftRows(changes, left, rows -> {
            Batch affected = rows.where(matcher.mark(rows, changed), true);
            boolean[] had = matcher.mark(affected, right.before());
            boolean[] has = matcher.mark(affected, right);
            emitWithNulls(affected.where(row -> has[row] && !had[row]).negated());
            emitWithNulls(affected.where(row -> had[row] && !has[row]));
        });
    }

    @Override
    public void emitPairs(Batch rightChanges, Side left) {
        matcher.emitPairs(rightChanges, left);
    }

    /** Without a condition, the right keys alone tell which rows of nulls there are. */
    void emitUnmatched(Batch rows, Side degrees) {
        emitWithNulls(rows.where(degrees.contains(rows), false));
    }

    void degreesChanged(List<Batch> changes, Side left, Side degrees) {
        changedKeys.findCrossings(changes, left, degrees, rows -> emitWithNulls(rows.negated()), this::emitWithNulls);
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
