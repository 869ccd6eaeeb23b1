package org.flinkcypher.operator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;

/** Rows in state that wait for a time, which is their last column. The times are also kept in order on the heap. */
final class Alarms {
    /** In place of a time: the first snapshot after the initial graph, whenever that is. */
    static final long AT_START = Snapshots.INITIAL;

    private final OperatorContext context;
    private final long every;
    private final Csr rows;
    private final int[] route;
    private final int timeColumn;
    private final NavigableSet<Alarm> alarms =
            new TreeSet<>(Comparator.comparingLong(Alarm::time).thenComparingLong(Alarm::key));

    private record Alarm(long time, long key) {}

    /** @param route the columns by which rows come to this subtask. Rows that agree in them mostly wait for one time */
    Alarms(OperatorContext context, int width, int[] route, long every) {
        this.every = every;
        this.context = context;
        this.route = route;
        timeColumn = width - 1;
        rows = context.state().csr(context.stateName("waiting"), width);
        rows.scan((keys, found) -> IntStream.range(0, found.size())
                .forEach(row -> note(found.column(timeColumn).bits(row), keys[row], true)));
    }

    /** The next snapshot at which a row is due. */
    long next() {
        Alarm timed = alarms.higher(new Alarm(AT_START, Long.MAX_VALUE));
        boolean awaitsStart = !alarms.isEmpty() && alarms.first().time() == AT_START;
        return Math.min(timed == null ? Snapshots.NEVER : timed.time(), awaitsStart ? start() : Snapshots.NEVER);
    }

    boolean hasStarted() {
        return start() <= context.time();
    }

    private long start() {
        return Snapshots.showing(context.start(), every);
    }

    void add(Batch changes) {
        long[] keys = changes.keys(route);
        rows.add(keys, changes);
        CsrCursor cursor = rows.cursor();
        for (int row = 0; row < changes.size(); row++) {
            cursor.seek(keys[row]);
            note(changes.column(timeColumn).bits(row), keys[row], cursor.next());
        }
    }

    /** The time for which the row that agrees with this one in all other columns waits. */
    OptionalLong timeOf(Batch changes, int row, long key) {
        CsrCursor cursor = rows.cursor();
        for (cursor.seek(key); cursor.next(); ) {
            if (IntStream.range(0, timeColumn)
                    .allMatch(c -> changes.column(c).same(row, cursor.columns()[c], cursor.row()))) {
                return OptionalLong.of(cursor.columns()[timeColumn].bits(cursor.row()));
            }
        }
        return OptionalLong.empty();
    }

    /** Takes out the rows that are due, a batch at a time. The consumer may add rows that are not. */
    void takeDue(Consumer<Batch> consumer) {
        while (next() <= context.time() && next() != Snapshots.NEVER) {
            BatchBuilder due = new BatchBuilder(timeColumn + 1);
            List<Batch> batches = new ArrayList<>();
            CsrCursor cursor = rows.cursor();
            while (batches.isEmpty() && next() <= context.time()) {
                Alarm alarm = hasStarted()
                        ? alarms.first()
                        : Objects.requireNonNull(alarms.higher(new Alarm(AT_START, Long.MAX_VALUE)));
                alarms.remove(alarm);
                for (cursor.seek(alarm.key()); cursor.next(); ) {
                    if (cursor.columns()[timeColumn].bits(cursor.row()) == alarm.time()) {
                        due.addRow(cursor.columns(), cursor.row(), cursor.weight());
                    }
                    if (due.isFull()) {
                        batches.add(due.build());
                    }
                }
            }
            batches.add(due.build());
            for (Batch batch : batches) {
                rows.add(batch.keys(route), batch.negated());
            }
            batches.forEach(consumer);
        }
    }

    private void note(long time, long key, boolean waits) {
        if (waits && time != Snapshots.NEVER) {
            alarms.add(new Alarm(time, key));
        } else {
            alarms.remove(new Alarm(time, key));
        }
    }
}
