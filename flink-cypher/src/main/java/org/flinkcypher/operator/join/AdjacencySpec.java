package org.flinkcypher.operator.join;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.RowBuffer;

/**
 * The second round after an {@link EndCheckSpec}: keeps the relationships that have both their ends as an index by this
 * end, and emits its changes. The others wait, hidden, for their nodes.
 */
public record AdjacencySpec(String incidence, int width, boolean implied) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return new Adjacency(this, context);
    }

    private static final class Adjacency extends EndOperator {
        private final int flag;
        private final Incidence incidence;
        private final RowBuffer changes;
        private final RowBuffer moving;

        Adjacency(AdjacencySpec spec, OperatorContext context) {
            super(context, spec.width() + 1, 0, spec.implied());
            flag = spec.width();
            incidence = Incidence.of(context, spec.incidence(), spec.width());
            changes = RowBuffer.inPassing(context.state(), context.stateName("changes"), spec.width() + 1);
            moving = RowBuffer.inPassing(context.state(), context.stateName("moving"), spec.width());
        }

        @Override
        void load(Batch rows) {
            Batch visible = hideDangling(rows);
            KeyedRows.ofKeyColumn(visible).sendTo(incidence.visible::load);
            context.emit(visible);
        }

        @Override
        void hold(Batch rows) {
            add(rows, changes);
        }

        @Override
        public void endSnapshot() {
            if (context.time() == Snapshots.INITIAL) {
                incidence.visible.endLoad();
                return;
            }
            nodes.comingAndGoing(this::findMoving);
            moving.drain((ends, rows) -> {
                hide(Incidence.withFlag(rows.negated(), true));
                show(rows);
            });
            changes.drain((ends, rows) -> show(hideDangling(rows)));
            incidence.writtenThrough(context.time());
            incidence.visible.changes(
                    context.time(), group -> group.forEach(rows -> context.emit(rows.withKeyColumn())));
        }

        @Override
        public VersionedCsr index() {
            return incidence.visible;
        }

        /** A node that goes has only visible relationships to move, and one that comes only hidden ones. */
        private void findMoving(Batch changed) {
            incidence.visibleOf(changed.whereSign(-1), rows -> add(rows, moving));
            incidence.hiddenOf(
                    changed.whereSign(1),
                    rows -> add(Incidence.withoutFlag(rows.where(rows.column(flag)::isTrue)), moving));
        }

        /** Returns the others. */
        private Batch hideDangling(Batch rows) {
            Column otherEnd = rows.column(flag);
            boolean[] hasBoth = nodes.exist(rows);
            for (int row = 0; row < hasBoth.length; row++) {
                hasBoth[row] &= otherEnd.bits(row) != 0;
            }
            Batch visible = rows.where(hasBoth, true);
            if (visible.size() < rows.size()) {
                hide(rows.where(hasBoth, false));
            }
            return Incidence.withoutFlag(visible);
        }

        private void hide(Batch rows) {
            KeyedRows.ofKeyColumn(rows).sendTo(incidence.hidden::load);
        }

        private void show(Batch rows) {
            KeyedRows changed = KeyedRows.ofKeyColumn(rows);
            incidence.visible.add(context.time(), changed.keys(), changed.rows());
        }
    }
}
