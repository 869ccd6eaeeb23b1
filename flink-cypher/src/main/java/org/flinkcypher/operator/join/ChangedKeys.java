package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;

/** Finds the left rows that changes on the right can affect. */
final class ChangedKeys {
    private final int[] keyColumns;
    private final Netting distinct;
    private final Pairing leftRows;

    ChangedKeys(JoinSpec spec) {
        int keyCount = spec.keys().count();
        keyColumns = IntStream.range(0, keyCount).toArray();
        distinct = new Netting(keyCount);
        leftRows = new Pairing(IntStream.range(0, spec.leftWidth()).toArray(), keyCount, spec.leftWidth(), keyCount, 0);
    }

    /** The left rows with the key of some change, each once. */
    List<Batch> leftRows(List<Batch> changes, Side left) {
        List<Batch> rows = new ArrayList<>();
        keysOf(changes).forEach(keys -> leftRows.pair(keys, left, (found, unused) -> rows.add(found)));
        return rows;
    }

    /**
     * Adds the changes to the right side, and passes on the left rows of each key that gained its first right row or
     * lost its last. Other keys cost nothing more, however many left rows they have.
     */
    void applyAndFindCrossings(
            List<Batch> changes, Side left, Side right, Consumer<Batch> gainedFirst, Consumer<Batch> lostLast) {
        List<Batch> keys = keysOf(changes);
        if (keyColumns.length > 1) {
            // Few pairs of nodes are waited for, so one seek rules out most keys.
            keys.replaceAll(batch -> {
                boolean[] waitedFor = exist(batch, left);
                return batch.where(row -> waitedFor[row]);
            });
        }
        List<boolean[]> before = keys.stream().map(batch -> exist(batch, right)).toList();
        changes.forEach(right::add);
        for (int i = 0; i < keys.size(); i++) {
            boolean[] had = before.get(i);
            boolean[] has = exist(keys.get(i), right);
            leftRows.pair(
                    keys.get(i).where(row -> has[row] && !had[row]), left, (rows, unused) -> gainedFirst.accept(rows));
            leftRows.pair(
                    keys.get(i).where(row -> had[row] && !has[row]), left, (rows, unused) -> lostLast.accept(rows));
        }
    }

    /** Tells which rows have a match, stopping at the first. */
    static boolean[] exist(Batch probes, Side side) {
        Side.Matches matches = side.matches(probes);
        boolean[] found = new boolean[probes.size()];
        for (int row = 0; row < found.length; row++) {
            found[row] = matches.first(row);
        }
        return found;
    }

    private List<Batch> keysOf(List<Batch> changes) {
        changes.forEach(batch -> distinct.add(once(batch.select(keyColumns))));
        List<Batch> keys = new ArrayList<>();
        distinct.drain(batch -> keys.add(once(batch)));
        return keys;
    }

    private static Batch once(Batch rows) {
        return new Batch(rows.columns(), Weights.ones(rows.size()), rows.size());
    }
}
