package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.RowReader;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Change;
import org.flinkcypher.jobs.source.mapping.Provenance;
import org.flinkcypher.jobs.source.mapping.RecordMapper;
import org.flinkcypher.state.column.Batch;

/** Reads one chunk as changes, a batch at a time. Between batches nothing is held back, so its position can be saved. */
final class FileCursor implements Parts.Cursor {
    private final TableFile file;
    private final RecordMapper mapper;
    private final RowReader reader;
    private final BadRecords badRecords;
    private final long resumesAfter;
    private long position;
    private long newest = Progress.NO_TIME;

    /** @param position of the last record that was emitted, or 0 */
    FileCursor(TableFile file, Chunk chunk, long position, RecordMapper mapper, BadRecords badRecords) {
        this.file = file;
        this.mapper = mapper;
        this.badRecords = badRecords;
        this.position = position;
        resumesAfter = position;
        try {
            reader = file.read(chunk, mapper.row());
        } catch (IOException failed) {
            throw file.file().failure(failed);
        }
    }

    @Override
    public boolean advance(Consumer<SourceMessage> out) {
        return advance(Change.INITIAL, 0, Snapshots.INITIAL, out);
    }

    /**
     * Emits the next records, and returns false if they were the last.
     *
     * @param nextOpenAtMost the latest that the first open snapshot can be, or {@link Snapshots#INITIAL} before any has closed
     */
    boolean advance(Change change, int partition, long nextOpenAtMost, Consumer<SourceMessage> out) {
        long now = System.currentTimeMillis();
        Provenance provenance = nextOpenAtMost == Snapshots.INITIAL
                ? Provenance.NONE
                : Provenance.NONE.describing(nextOpenAtMost, () -> List.of(place()));
        boolean more = true;
        for (int count = 0; more && count < Batch.MAX_ROWS; count++) {
            try {
                more = reader.next();
                if (more && reader.position() > resumesAfter) {
                    long time = mapper.addRow(change, provenance, partition, reader.position());
                    newest = time > newest && time <= now ? time : newest;
                }
            } catch (BadDataException bad) {
                if (reader.position() > resumesAfter) {
                    badRecords.reject(place(), bad, null, null, out);
                }
            } catch (IOException failed) {
                throw file.file().failure(failed);
            }
        }
        position = Math.max(position, reader.position());
        mapper.flush(out);
        return more;
    }

    @Override
    public long position() {
        return position;
    }

    /** The newest time so far that does not lie in the future. */
    long newest() {
        return newest;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException failed) {
            throw file.file().failure(failed);
        }
    }

    private String place() {
        return file.file().shown() + ", " + reader.place();
    }
}
