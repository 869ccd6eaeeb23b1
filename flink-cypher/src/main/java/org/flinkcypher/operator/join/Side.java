package org.flinkcypher.operator.join;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;

/** One side's rows in a CSR. An id that keys the CSR is not stored again with each row. */
final class Side {
    private final JoinSpec.Keys keys;
    private final Csr csr;
    private final int skipped;
    private final int[] route;
    private final int[] stored;

    Side(JoinSpec.Keys keys, int width, Csr csr) {
        this.keys = keys;
        this.csr = csr;
        skipped = width - storedWidth(keys, width);
        route = Routing.indexes(keys.route());
        stored = IntStream.range(skipped, width).toArray();
    }

    static int storedWidth(JoinSpec.Keys keys, int width) {
        return keys.byId() ? width - 1 : width;
    }

    void add(Batch changes) {
        Batch rows = keys.byId() ? withIds(changes) : changes;
        if (!rows.isEmpty()) {
            csr.add(rows.keys(route), rows.select(stored));
        }
    }

    /** The rows that {@link #add} leaves out. */
    Batch unkept(Batch rows) {
        return rows.where(row -> keys.byId() && rows.column(0).isNull(row));
    }

    boolean isEmpty() {
        return csr.isEmpty();
    }

    /** Sorts a load in now, so that the first change after it does not have to. */
    void settle() {
        csr.settle();
    }

    void clear() {
        csr.clear();
    }

    void scan(Consumer<Batch> consumer) {
        csr.scan((rowKeys, rows) -> {
            Column[] columns = new Column[skipped + rows.width()];
            Arrays.fill(columns, 0, skipped, Column.ofLongs(rowKeys, rows.size()));
            System.arraycopy(rows.columns(), 0, columns, skipped, rows.width());
            consumer.accept(new Batch(columns, rows.weights(), rows.size()));
        });
    }

    /** Looks up the rows that match those of a batch whose first columns are the keys. */
    Matches matches(Batch probes) {
        return new Matches(probes);
    }

    /** A row whose id is null never matches, so it needs no keeping. */
    private static Batch withIds(Batch rows) {
        Column ids = rows.column(0);
        return ids.isAll(Column.INTEGER) ? rows : rows.where(row -> !ids.isNull(row));
    }

    final class Matches {
        private final Csr.Cursor cursor = csr.cursor();
        private final Column[] probes;
        private final long[] probeKeys;
        private final int keyCount = keys.count();
        private final boolean mayLackId;
        private final int size;
        private int probe;

        private Matches(Batch batch) {
            probes = batch.columns();
            size = batch.size();
            probeKeys = batch.keys(route);
            mayLackId = keys.byId() && !probes[0].isAll(Column.INTEGER);
        }

        /** Moves to the first match of a row, if it has one. */
        boolean first(int row) {
            cursor.lookAhead(probeKeys, keyCount > skipped ? probes[skipped].bits() : null, row, size);
            if (mayLackId && probes[0].isNull(row)) {
                return false;
            }
            probe = row;
            if (keyCount > skipped) {
                cursor.seek(probeKeys[row], probes[skipped].bits(row));
            } else {
                cursor.seek(probeKeys[row]);
            }
            return next();
        }

        /** Call it for each row in turn, before {@link #first(int, long)}. */
        void lookAhead(int row) {
            cursor.lookAhead(probeKeys, null, row, size);
        }

        /** With a single id as key, moves to the first of a row's matches whose next column is {@code neighbour}. */
        boolean first(int row, long neighbour) {
            if (mayLackId && probes[0].isNull(row)) {
                return false;
            }
            cursor.seek(probeKeys[row], neighbour);
            return next();
        }

        boolean next() {
            while (cursor.next()) {
                if (keyCount == skipped || hasSameKeys()) {
                    return true;
                }
            }
            return false;
        }

        /** The bits of a column of the match that is not a key. */
        long bits(int column) {
            return cursor.columns()[column - skipped].bits(cursor.row());
        }

        /** Where the match stands in {@link #column}. */
        int index() {
            return cursor.row();
        }

        /** Passes over the matches that follow this one without a gap, and gives the index after the last. */
        int takeRun() {
            return keyCount == skipped ? cursor.skipRun() : cursor.row() + 1;
        }

        long weightAt(int index) {
            return cursor.weightAt(index);
        }

        /** Whether there may be more than so many matches. */
        boolean mayExceed(int count) {
            return cursor.mayExceed(count);
        }

        /** The columns that hold the match, less an id that keys it. */
        Column[] storedColumns() {
            return cursor.columns();
        }

        /** A column of the match that is not a key. */
        Column column(int column) {
            return cursor.columns()[column - skipped];
        }

        private boolean hasSameKeys() {
            Column[] columns = cursor.columns();
            for (int key = skipped; key < keyCount; key++) {
                if (!probes[key].same(probe, columns[key - skipped], cursor.row())) {
                    return false;
                }
            }
            return true;
        }
    }
}
