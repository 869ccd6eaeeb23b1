package org.flinkcypher.operator;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;

/**
 * Passes each of its distinct rows once that has been there in every snapshot for a while. Rows of the initial graph count from
 * the first snapshot. State, keyed by the whole row: each row, with the time at which it will pass, or never if it has.
 */
public record HeldForSpec(int width, long millis, long every) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        return new HeldFor(this, context);
    }

    @Override
    public boolean readsClock() {
        return true;
    }

    private static final class HeldFor implements Operator {
        private final HeldForSpec spec;
        private final OperatorContext context;
        private final int[] columns;
        private final Alarms rows;

        /** A row that leaves and comes again within one snapshot has never been away. */
        private final Netting changes;

        HeldFor(HeldForSpec spec, OperatorContext context) {
            this.spec = spec;
            this.context = context;
            columns = IntStream.range(0, spec.width()).toArray();
            rows = new Alarms(context, spec.width() + 1, columns, spec.every());
            changes = new Netting(spec.width());
        }

        @Override
        public void accept(int port, Batch more) {
            changes.add(more);
        }

        @Override
        public void suspend() {
            changes.drain(this::apply);
        }

        @Override
        public void endSnapshot() {
            changes.drain(this::apply);
            rows.takeDue(this::advance);
        }

        @Override
        public long nextWakeUp() {
            return rows.next();
        }

        private void apply(Batch netted) {
            long[] keys = netted.keys(columns);
            long[] times = new long[netted.size()];
            Arrays.setAll(times, row -> rows.timeOf(netted, row, keys[row]).orElseGet(this::deadline));
            store(netted, times);
        }

        private void advance(Batch due) {
            long[] times = new long[due.size()];
            Arrays.setAll(
                    times, row -> due.column(spec.width()).bits(row) == Alarms.AT_START ? deadline() : Snapshots.NEVER);
            store(due.select(columns), times);
        }

        private long deadline() {
            return !rows.hasStarted()
                    ? Alarms.AT_START
                    : Snapshots.showing(context.time() + spec.millis(), spec.every());
        }

        /** Changes the state, and the output for the rows that wait no longer. */
        private void store(Batch batch, long[] times) {
            Column[] all = Arrays.copyOf(batch.columns(), spec.width() + 1);
            all[spec.width()] = Column.ofLongs(times, times.length);
            rows.add(new Batch(all, batch.weights(), batch.size()));
            int[] passed = IntStream.range(0, times.length)
                    .filter(row -> times[row] == Snapshots.NEVER)
                    .toArray();
            context.emit(batch.gather(passed, passed.length));
        }
    }
}
