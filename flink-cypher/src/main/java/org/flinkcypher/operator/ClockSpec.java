package org.flinkcypher.operator;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;

/**
 * Gives each row a reading of the clock that is just exact enough for one comparison.
 *
 * <p>The last column plus {@code offset} is the row's deadline, the moment at which its comparison flips. The added
 * column is the snapshot's time, clamped to a few milliseconds around the deadline. The comparison comes out the same
 * for that reading as for the true time, and the row changes only when the clock passes its deadline.
 *
 * <p>State, keyed by the last column: the rows whose deadline has not yet passed.
 */
public record ClockSpec(int width, long offset, long every) implements OperatorSpec {
    /** Deadline and offset are both rounded to milliseconds. */
    private static final long MARGIN = 2;

    /** Far from overflow, and beyond any real time. */
    private static final long FARTHEST = Long.MAX_VALUE / 4;

    @Override
    public Operator create(OperatorContext context) {
        return new Clock(this, context);
    }

    @Override
    public boolean readsClock() {
        return true;
    }

    private long deadline(long key) {
        return Math.max(-FARTHEST, Math.min(FARTHEST, LongMath.saturatedAdd(key, offset)));
    }

    private long reading(long key, long time) {
        long deadline = deadline(key);
        return Math.max(deadline - MARGIN, Math.min(deadline + MARGIN, time));
    }

    private boolean hasPassed(long key, long time) {
        return time >= deadline(key) + MARGIN;
    }

    private static final class Clock implements Operator {
        private final ClockSpec spec;
        private final OperatorContext context;
        private final Csr waiting;
        private final TreeSet<Long> keys = new TreeSet<>();
        private final int keyColumn;

        /** The readings that waiting rows were last emitted with are kept beside them, in one more column. */
        Clock(ClockSpec spec, OperatorContext context) {
            this.spec = spec;
            this.context = context;
            keyColumn = spec.width() - 1;
            waiting = context.state().csr(context.stateName("waiting"), spec.width() + 1);
            waiting.scan((found, rows) -> {
                for (int row = 0; row < rows.size(); row++) {
                    keys.add(found[row]);
                }
            });
        }

        @Override
        public void accept(int port, Batch changes) {
            advance();
            long time = context.time();
            place(withReading(changes, key -> spec.reading(key, time)));
        }

        @Override
        public void endSnapshot() {
            advance();
        }

        @Override
        public long nextWakeUp() {
            if (keys.isEmpty()) {
                return Snapshots.NEVER;
            }
            CsrCursor cursor = waiting.cursor();
            cursor.seek(keys.first());
            long lastReading = cursor.next() ? cursor.columns()[spec.width()].bits(cursor.row()) : Snapshots.NEVER;
            return Snapshots.showing(LongMath.saturatedAdd(lastReading, 1), spec.every());
        }

        private Batch withReading(Batch rows, LongUnaryOperator reading) {
            Column[] columns = Arrays.copyOf(rows.columns(), spec.width() + 1);
            long[] readings = new long[rows.size()];
            for (int row = 0; row < readings.length; row++) {
                Column key = columns[keyColumn];
                readings[row] = key.isNull(row) ? 0 : reading.applyAsLong(key.bits(row));
            }
            columns[spec.width()] = Column.ofLongs(readings, readings.length);
            return new Batch(columns, rows.weights(), rows.size());
        }

        /** Emits rows with their current reading, and keeps those whose reading will still change. */
        private void place(Batch rows) {
            context.emit(rows);
            Column key = rows.column(keyColumn);
            int[] kept = new int[rows.size()];
            int count = 0;
            for (int row = 0; row < kept.length; row++) {
                if (!key.isNull(row) && !spec.hasPassed(key.bits(row), context.time())) {
                    kept[count++] = row;
                }
            }
            store(rows.gather(kept, count));
        }

        private void store(Batch rows) {
            long[] rowKeys = rows.keys(new int[] {keyColumn});
            waiting.add(rowKeys, rows);
            CsrCursor cursor = waiting.cursor();
            for (int row = 0; row < rows.size(); row++) {
                cursor.seek(rowKeys[row]);
                if (cursor.next()) {
                    keys.add(rowKeys[row]);
                } else {
                    keys.remove(rowKeys[row]);
                }
            }
        }

        /** Replaces every waiting row whose reading is out of date. */
        private void advance() {
            long time = context.time();
            if (nextWakeUp() > time) {
                return;
            }
            BatchBuilder due = new BatchBuilder(spec.width() + 1);
            List<Batch> batches = new ArrayList<>();
            CsrCursor cursor = waiting.cursor();
            for (long key : keys) {
                if (spec.deadline(key) - MARGIN >= time) {
                    break;
                }
                for (cursor.seek(key); cursor.next(); ) {
                    due.addRow(cursor.columns(), cursor.row(), cursor.weight());
                    if (due.isFull()) {
                        batches.add(due.build());
                    }
                }
            }
            batches.add(due.build());
            for (Batch stale : batches) {
                context.emit(stale.negated());
                store(stale.negated());
            }
            batches.forEach(stale -> place(withReading(stale, key -> spec.reading(key, time))));
        }
    }
}
