package org.flinkcypher.operator.join;

import java.util.stream.IntStream;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.page.RowBuffer;

/**
 * The first of two rounds that check the ends of relationships among nodes that can come and go. It turns rows (this end,
 * other end, ...) into (other end, this end, ..., whether this end exists), for the {@link AdjacencySpec} of the other end.
 * When a node comes or goes, it replaces the rows of all its relationships.
 *
 * @param incidence names the state that it shares with the adjacency of this end
 */
public record EndCheckSpec(String incidence, int width, boolean implied) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return new EndCheck(this, context);
    }

    private static final class EndCheck extends EndOperator {
        private final int width;
        private final String incidenceName;
        private final RowBuffer flipped;
        private final int[] fromOtherEnd;

        EndCheck(EndCheckSpec spec, OperatorContext context) {
            super(context, spec.width(), 0, spec.implied());
            width = spec.width();
            incidenceName = spec.incidence();
            flipped = RowBuffer.inPassing(context.state(), context.stateName("flipped"), width);
            fromOtherEnd = IntStream.range(0, width)
                    .map(column -> column < 2 ? 1 - column : column)
                    .toArray();
        }

        /** Asked for late, so that the state goes by the adjacency's name. */
        private Incidence incidence() {
            return Incidence.of(context, incidenceName, width);
        }

        @Override
        void load(Batch rows) {
            context.emit(Incidence.withFlag(rows.select(fromOtherEnd), Column.ofBooleans(nodes.exist(rows))));
        }

        @Override
        void hold(Batch rows) {
            add(
                    rows,
                    incidence()
                            .unwritten
                            .computeIfAbsent(
                                    context.time(),
                                    unused -> RowBuffer.inPassing(
                                            context.state(), context.stateName("unwritten"), width)));
        }

        @Override
        public void endSnapshot() {
            // All are read before any is emitted, since emitting lets the adjacency write.
            nodes.comingAndGoing(changed -> incidence().storedOf(changed, context.time(), rows -> add(rows, flipped)));
            flipped.drain((ends, rows) -> {
                context.emit(Incidence.withFlag(rows.select(fromOtherEnd), true));
                context.emit(Incidence.withFlag(rows.select(fromOtherEnd).negated(), false));
            });
            RowBuffer changes = incidence().unwritten.get(context.time());
            if (changes != null) {
                changes.forEach((ends, rows) -> load(rows));
            }
        }
    }
}
