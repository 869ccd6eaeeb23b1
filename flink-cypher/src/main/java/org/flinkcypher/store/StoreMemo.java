package org.flinkcypher.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.store.StoreMessage.Close;

/** What a checkpoint says of the store, besides its rows. */
record StoreMemo(
        int format,
        boolean continuous,
        LoadMemo load,
        long frontier,
        long lastChange,
        List<TableMemo> tables,
        List<Close> closes) {

    /** Merges the memos of all subtasks, and refuses them if they cannot serve the job. No memos are a fresh start. */
    static StoreMemo restore(StoreSpec spec, List<byte[]> encoded) {
        Optional<StoreMemo> restored = encoded.stream()
                .map(bytes -> Memos.decode(bytes, in -> read(in, Memos.versionOf(bytes))))
                .reduce(StoreMemo::and);
        restored.ifPresent(memo -> memo.requireServes(spec));
        return restored.orElse(new StoreMemo(
                Memos.VERSION,
                spec.isContinuous(),
                LoadMemo.FRESH,
                Snapshots.INITIAL,
                Snapshots.INITIAL,
                List.of(),
                List.of()));
    }

    Optional<TableMemo> table(String name) {
        return tables.stream().filter(table -> table.name().equals(name)).findFirst();
    }

    byte[] encode() {
        return Memos.encode(this, StoreMemo::write);
    }

    private StoreMemo and(StoreMemo other) {
        List<TableMemo> merged = IntStream.range(0, tables.size())
                .mapToObj(table -> tables.get(table).and(other.tables.get(table)))
                .toList();
        return new StoreMemo(
                format,
                continuous,
                load.and(other.load),
                frontier,
                Math.max(lastChange, other.lastChange),
                merged,
                closes);
    }

    private void requireServes(StoreSpec spec) {
        if (continuous != spec.isContinuous()) {
            throw new RestoreException("A batch job and a continuous one cannot go on from each other's savepoints.");
        }
        List<String> missing = new ArrayList<>();
        for (TableSpec table : spec.tables()) {
            if (table.use() != TableSpec.Use.TIMES) {
                table(table.name()).ifPresent(stored -> stored.requireSameSources(table));
                missing.addAll(table(table.name())
                        .map(stored -> stored.shortfalls(table))
                        .orElse(List.of("the table " + table.name())));
            }
        }
        if (!missing.isEmpty()) {
            throw new RestoreException("The job needs what its savepoint never kept: " + String.join(", ", missing)
                    + ". Start it afresh, so that it reads its sources from the beginning.");
        }
    }

    private void write(DataOutput out) throws IOException {
        out.writeBoolean(continuous);
        load.write(out);
        out.writeLong(frontier);
        out.writeLong(lastChange);
        Memos.writeList(tables, TableMemo::write, out);
        Memos.writeList(closes, StoreMemo::writeClose, out);
    }

    private static StoreMemo read(DataInput in, int format) throws IOException {
        return new StoreMemo(
                format,
                in.readBoolean(),
                LoadMemo.read(in, format),
                in.readLong(),
                in.readLong(),
                Memos.readList(table -> TableMemo.read(table, format), in),
                format == 1 ? List.of() : Memos.readList(StoreMemo::readClose, in));
    }

    private static void writeClose(Close close, DataOutput out) throws IOException {
        out.writeLong(close.from());
        out.writeLong(close.through());
        Memos.writeList(close.commits(), Commit::write, out);
    }

    private static Close readClose(DataInput in) throws IOException {
        return new Close(in.readLong(), in.readLong(), Map.of(), Memos.readList(Commit::read, in));
    }
}
