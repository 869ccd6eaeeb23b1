package org.flinkcypher.jobs.source.mapping;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** Turns the records of one file or stream into changes of all the tables that it feeds. For one thread. */
public final class RecordMapper {
    private final ChangeWriter[] writers;
    private final int[] firstPartitions;
    private final Row row;

    /** @param firstPartitions for each mapping, what is added to a record's partition */
    public RecordMapper(
            SourceRequest request, List<Mapping> mappings, int[] firstPartitions, @Nullable TableFile file) {
        RowShape shape = new RowShape();
        writers = mappings.stream()
                .map(mapping -> mapping.writer(request, file, shape))
                .toArray(ChangeWriter[]::new);
        this.firstPartitions = firstPartitions;
        row = shape.newRow();
    }

    /**
     * Adds a topic's record of Cypher values.
     *
     * @return its time; the newest, where the tables have different time columns
     * @throws BadDataException having added nothing
     */
    public long add(Map<String, Object> record, Change change, Provenance provenance, int partition, long offset) {
        row.setAll(record);
        prepare(change);
        return commit(change, provenance, partition, offset);
    }

    /** Deletes every older element of the tables. */
    public void truncate(long time, Provenance provenance, int partition, long offset, Consumer<SourceMessage> out) {
        flush(out);
        for (ChangeWriter writer : writers) {
            out.accept(writer.builder.truncate(provenance.tell(writer.builder, time), partition, offset));
        }
    }

    public boolean isFull() {
        for (ChangeWriter writer : writers) {
            if (writer.builder.isFull()) {
                return true;
            }
        }
        return false;
    }

    /** Emits what was added. Call it before a mark or a checkpoint covers those records. */
    public void flush(Consumer<SourceMessage> out) {
        for (ChangeWriter writer : writers) {
            if (!writer.builder.isEmpty()) {
                out.accept(writer.builder.build());
            }
        }
    }

    public Row row() {
        return row;
    }

    /** Adds the record of a file that stands in {@link #row}. */
    public long addRow(Change change, Provenance provenance, int partition, long offset) {
        prepare(change);
        for (ChangeWriter writer : writers) {
            writer.skipIfInStart();
        }
        return commit(change, provenance, partition, offset);
    }

    private void prepare(Change change) {
        try {
            for (ChangeWriter writer : writers) {
                writer.prepare(row, change);
            }
        } catch (BadDataException bad) {
            for (ChangeWriter writer : writers) {
                writer.builder.discard();
            }
            throw bad;
        }
    }

    private long commit(Change change, Provenance provenance, int partition, long offset) {
        long newest = Snapshots.INITIAL;
        for (int i = 0; i < writers.length; i++) {
            newest = Math.max(newest, writers[i].commit(change, provenance, firstPartitions[i] + partition, offset));
        }
        return newest;
    }
}
