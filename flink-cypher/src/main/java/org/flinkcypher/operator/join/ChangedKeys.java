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
     * lost its last. Other keys cost nothing more, however many left rows they have. Only a key that grows can have had
     * none, and only one that shrinks can be left with none, so each takes one seek.
     */
    void applyAndFindCrossings(
            List<Batch> changes, Side left, Side right, Consumer<Batch> gainedFirst, Consumer<Batch> lostLast) {
        List<Batch> gained = new ArrayList<>();
        List<Batch> shrunk = new ArrayList<>();
        changes.forEach(batch -> distinct.add(batch.select(keyColumns)));
        distinct.drain(all -> {
            // Few pairs of nodes are waited for, so that is asked first.
            Batch keys = keyColumns.length > 1 ? having(all, left, true) : all;
            gained.add(having(keys.where(row -> keys.weight(row) > 0), right, false));
            shrunk.add(keys.where(row -> keys.weight(row) < 0));
        });
        changes.forEach(right::add);
        for (Batch keys : gained) {
            leftRows.pair(once(keys), left, (rows, unused) -> gainedFirst.accept(rows));
        }
        for (Batch keys : shrunk) {
            leftRows.pair(once(having(keys, right, false)), left, (rows, unused) -> lostLast.accept(rows));
        }
    }

    /** The rows that have a match, or else those that have none. */
    private static Batch having(Batch probes, Side side, boolean match) {
        Side.Matches matches = side.matches(probes);
        return probes.where(row -> matches.first(row) == match);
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
