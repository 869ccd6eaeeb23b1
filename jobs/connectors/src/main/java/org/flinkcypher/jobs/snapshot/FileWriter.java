package org.flinkcypher.jobs.snapshot;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.state.arrow.ArrowRows;
import org.flinkcypher.state.arrow.ArrowWriter;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.value.ValueCodec;

/**
 * Sorts one subtask's rows by node and writes them, emitting an entry of the manifest for each file. Rows that outgrow
 * its share of the heap are written early, so a node's relationships may lie in several files.
 */
final class FileWriter extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;
    private static final long FILE_BYTES = 8 << 20;

    /** Sorting takes as much again, and the graph store needs the rest. */
    private static final int HEAP_PER_BUFFERED_BYTE = 8;

    private record Target(int table, Role role) {}

    private final Path folder;
    private final List<ManifestTable> tables;

    @SuppressWarnings("NullAway.Init")
    private transient Map<Target, Csr> buffers;

    private int filesWritten;

    FileWriter(Path folder, List<ManifestTable> tables) {
        this.folder = folder;
        this.tables = tables;
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        if (context.isRestored()) {
            throw new UsageException("A snapshot job cannot resume from a savepoint. Run it again.");
        }
        buffers = new HashMap<>();
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) throws IOException {
        Piece piece = Piece.of(element.getValue());
        Batch stored =
                piece.rows().select(IntStream.range(1, piece.rows().width()).toArray());
        buffers.computeIfAbsent(new Target(piece.table(), piece.role()), unused -> new Csr(stored.width()))
                .add(piece.rows().column(0).bits(), stored);
        int writers = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        if (buffers.values().stream().mapToLong(Csr::sizeInBytes).sum()
                > Runtime.getRuntime().maxMemory() / HEAP_PER_BUFFERED_BYTE / writers) {
            write(Collections.max(
                            buffers.entrySet(), Map.Entry.comparingByValue(Comparator.comparingLong(Csr::sizeInBytes)))
                    .getKey());
        }
    }

    @Override
    public void endInput() {
        buffers.keySet().stream()
                .sorted(Comparator.comparingInt(Target::table).thenComparing(Target::role))
                .toList()
                .forEach(this::write);
    }

    private void write(Target target) {
        OpenFile file = new OpenFile(target);
        Objects.requireNonNull(buffers.remove(target)).scan(file::add);
        file.end();
    }

    private final class OpenFile {
        private final Target target;
        private final List<Batch> batches = new ArrayList<>();
        private final LongArrayList keys = new LongArrayList();
        private final IntArrayList offsets = new IntArrayList();
        private int rows;
        private long bytes;

        OpenFile(Target target) {
            this.target = target;
        }

        void add(long[] rowKeys, Batch batch) {
            for (int row = 0; row < batch.size(); row++, rows++) {
                if (rows == 0 || rowKeys[row] != keys.get(keys.size() - 1)) {
                    keys.add(rowKeys[row]);
                    offsets.add(rows);
                }
            }
            batches.add(batch);
            bytes += Arrays.stream(batch.columns())
                    .mapToLong(Column::retainedBytes)
                    .sum();
            if (bytes >= FILE_BYTES) {
                end();
            }
        }

        void end() {
            if (rows == 0) {
                return;
            }
            try {
                output.collect(new StreamRecord<>(SerializationUtils.serialize(write(Batch.concat(batches)))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            batches.clear();
            keys.clear();
            offsets.clear();
            rows = 0;
            bytes = 0;
        }

        private StoredFile write(Batch all) throws IOException {
            ManifestTable table = tables.get(target.table());
            Role role = target.role();
            List<String> names = role == Role.IN ? List.of(ManifestTable.START, ManifestTable.ID) : table.columns();
            offsets.add(rows);
            ArrowRows.Groups groups =
                    role == Role.NODES ? null : new ArrowRows.Groups(keys.toArray(), offsets.toArray());
            byte[] file = new ArrowWriter(
                            new ArrowRows(names, all.columns(), rows, groups), Map.of(), ValueCodec.INSTANCE)
                    .toFile();
            int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            String name = StoredFile.name(target.table(), table.name(), role, subtask, filesWritten++);
            try (OutputStream out =
                    folder.getFileSystem().create(new Path(folder, name), FileSystem.WriteMode.OVERWRITE)) {
                out.write(file);
            }
            return new StoredFile(name, table.name(), role, rows, keys.size(), file.length, StoredFile.checksum(file));
        }
    }
}
