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
record StoreMetadata(
        int format,
        boolean continuous,
        LoadMetadata load,
        long frontier,
        long lastChange,
        List<TableMetadata> tables,
        List<Close> closes) {

    /** Merges the metadata of all subtasks, and refuses them if they cannot serve the job. No metadata is a fresh start. */
    static StoreMetadata restore(StoreSpec spec, List<byte[]> encoded) {
        Optional<StoreMetadata> restored = encoded.stream()
                .map(bytes -> MetadataCodec.decode(bytes, in -> read(in, MetadataCodec.versionOf(bytes))))
                .reduce(StoreMetadata::and);
        restored.ifPresent(metadata -> metadata.requireServes(spec));
        return restored.orElse(new StoreMetadata(
                MetadataCodec.VERSION,
                spec.isContinuous(),
                LoadMetadata.FRESH,
                Snapshots.INITIAL,
                Snapshots.INITIAL,
                List.of(),
                List.of()));
    }

    Optional<TableMetadata> table(String name) {
        return tables.stream().filter(table -> table.name().equals(name)).findFirst();
    }

    byte[] encode() {
        return MetadataCodec.encode(this, StoreMetadata::write);
    }

    private StoreMetadata and(StoreMetadata other) {
        List<TableMetadata> merged = IntStream.range(0, tables.size())
                .mapToObj(table -> tables.get(table).and(other.tables.get(table)))
                .toList();
        return new StoreMetadata(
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
        MetadataCodec.writeList(tables, TableMetadata::write, out);
        MetadataCodec.writeList(closes, StoreMetadata::writeClose, out);
    }

    private static StoreMetadata read(DataInput in, int format) throws IOException {
        return new StoreMetadata(
                format,
                in.readBoolean(),
                LoadMetadata.read(in, format),
                in.readLong(),
                in.readLong(),
                MetadataCodec.readList(table -> TableMetadata.read(table, format), in),
                format == 1 ? List.of() : MetadataCodec.readList(StoreMetadata::readClose, in));
    }

    private static void writeClose(Close close, DataOutput out) throws IOException {
        out.writeLong(close.from());
        out.writeLong(close.through());
        MetadataCodec.writeList(close.commits(), Commit::write, out);
    }

    private static Close readClose(DataInput in) throws IOException {
        return new Close(in.readLong(), in.readLong(), Map.of(), MetadataCodec.readList(Commit::read, in));
    }
}
