package org.flinkcypher.operator.join;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.RowBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The first of two rounds that check the ends of relationships among nodes that can come and go. It turns rows (this end,
 * other end, ...) into (other end, this end, ..., whether this end exists), for the {@link AdjacencySpec} of the other end.
 * When a node comes or goes, it replaces the rows of all its relationships.
 *
 * @param incidence names the state that it shares with the adjacency of this end. Null where nobody needs that, and it keeps the rows itself
 * @param nodesChange whether this end's nodes can come and go, without which no rows need keeping
 */
public record EndCheckSpec(@Nullable String incidence, int width, boolean implied, boolean nodesChange)
        implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return incidence == null ? new Alone(this, context) : new BesideAdjacency(this, incidence, context);
    }

    private abstract static class EndCheck extends EndOperator {
        final int width;
        private final RowBuffer flipped;
        private final int[] fromOtherEnd;

        EndCheck(EndCheckSpec spec, OperatorContext context) {
            super(context, spec.width(), 0, spec.implied());
            width = spec.width();
            flipped = buffer("flipped");
            fromOtherEnd = IntStream.range(0, width)
                    .map(column -> column < 2 ? 1 - column : column)
                    .toArray();
        }

        /** Hands over the relationships that some nodes had before this snapshot, each times its node's weight. */
        abstract void storedOf(Batch changedNodes, Consumer<Batch> out);

        /** Checks the rows that this snapshot has brought. */
        abstract void checkHeld();

        @Override
        public final void endSnapshot() {
            // All are read before any is emitted, since emitting lets the adjacency write.
            nodes.comingAndGoing(changed -> storedOf(changed, rows -> add(rows, flipped)));
            flipped.drain((ends, rows) -> {
                context.emit(Incidence.withFlag(rows.select(fromOtherEnd), true));
                context.emit(Incidence.withFlag(rows.select(fromOtherEnd).negated(), false));
            });
            checkHeld();
        }

        final void check(Batch rows) {
            context.emit(Incidence.withFlag(rows.select(fromOtherEnd), Column.ofBooleans(nodes.exist(rows))));
        }

        final RowBuffer buffer(String name) {
            return RowBuffer.inPassing(context.state(), context.stateName(name), width);
        }
    }

    private static final class Alone extends EndCheck {
        private final VersionedCsr stored;
        private final RowBuffer changes;
        private final Pairing fetch;
        private final boolean nodesChange;

        Alone(EndCheckSpec spec, OperatorContext context) {
            super(spec, context);
            stored = new VersionedCsr(context.state(), context.stateName("stored"), width - 1);
            changes = buffer("changes");
            fetch = Pairing.fetching(1, width);
            nodesChange = spec.nodesChange();
        }

        @Override
        void load(Batch rows) {
            if (nodesChange) {
                KeyedRows.ofKeyColumn(rows).sendTo(stored::load);
            }
            check(rows);
        }

        @Override
        void hold(Batch rows) {
            add(rows, changes);
        }

        @Override
        void storedOf(Batch changedNodes, Consumer<Batch> out) {
            fetch.pair(
                    changedNodes,
                    Side.whole(JoinSpec.Keys.ONE_ID, width, stored),
                    (found, unused) -> out.accept(found));
        }

        @Override
        void checkHeld() {
            changes.drain((ends, rows) -> load(rows));
            if (context.time() == Snapshots.INITIAL) {
                stored.endLoad();
            }
        }
    }

    private static final class BesideAdjacency extends EndCheck {
        private final String incidenceName;

        BesideAdjacency(EndCheckSpec spec, String incidenceName, OperatorContext context) {
            super(spec, context);
            this.incidenceName = incidenceName;
        }

        /** Asked for late, so that the state goes by the adjacency's name. */
        private Incidence incidence() {
            return Incidence.of(context, incidenceName, width);
        }

        @Override
        void load(Batch rows) {
            check(rows);
        }

        @Override
        void hold(Batch rows) {
            add(rows, incidence().unwritten.computeIfAbsent(context.time(), unused -> buffer("unwritten")));
        }

        @Override
        void storedOf(Batch changedNodes, Consumer<Batch> out) {
            incidence().storedOf(changedNodes, context.time(), out);
        }

        @Override
        void checkHeld() {
            RowBuffer changes = incidence().unwritten.get(context.time());
            if (changes != null) {
                changes.forEach((ends, rows) -> check(rows));
            }
        }
    }
}
