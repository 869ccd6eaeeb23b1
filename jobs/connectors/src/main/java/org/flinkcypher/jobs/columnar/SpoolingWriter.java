package org.flinkcypher.jobs.columnar;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.ValueCodec;

/** Holds a file's rows until its end, in a temporary file, since the last of them may still change a column's type. */
final class SpoolingWriter implements ResultWriter {
    private static final BatchCodec CODEC = new BatchCodec(ValueCodec.INSTANCE);

    interface Opener {
        ColumnarWriter open(Map<String, Shape> columns) throws IOException;
    }

    private final boolean changes;
    private final Opener opener;
    private final Map<String, Shape> shapes = new LinkedHashMap<>();
    private final FileChannel spool;
    private final DataOutputStream spooled;
    private long batches;

    SpoolingWriter(ResultLayout layout, Opener opener) throws IOException {
        // Opened this way, the file does not outlive the process, even if the job fails.
        spool = FileChannel.open(
                Files.createTempFile("flink-cypher", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        spooled = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(spool), 1 << 16));
        this.opener = opener;
        changes = layout.changes();
        if (changes) {
            shapes.put(layout.addedColumn("time"), Shape.of(Type.INTEGER));
            shapes.put(layout.addedColumn("diff"), Shape.of(Type.INTEGER));
        }
        List<String> names = layout.batchColumns();
        List<Type> types = layout.schema().types();
        for (int c = 0; c < names.size(); c++) {
            shapes.put(names.get(c), Shape.of(c < types.size() ? types.get(c) : Type.MAP));
        }
    }

    @Override
    public void write(long time, Batch rows) throws IOException {
        Batch batch = changes ? withTimeAndDiff(time, rows) : rows;
        int c = 0;
        for (Shape shape : shapes.values()) {
            Column column = batch.column(c++);
            for (int row = 0; row < batch.size(); row++) {
                shape.admit(column.get(row));
            }
        }
        CODEC.write(batch, spooled);
        batches++;
    }

    @Override
    public void complete(long time) {}

    @Override
    public void finish() throws IOException {
        spooled.flush();
        try (DataInputStream in = new DataInputStream(
                        new BufferedInputStream(Channels.newInputStream(spool.position(0)), 1 << 16));
                ColumnarWriter table = opener.open(shapes)) {
            for (long i = 0; i < batches; i++) {
                Batch batch = CODEC.read(in);
                for (int row = 0; row < batch.size(); row++) {
                    for (long copies = changes ? 1 : batch.weight(row); copies > 0; copies--) {
                        table.write(batch.columns(), row);
                    }
                }
            }
            table.finish();
        }
    }

    private static Batch withTimeAndDiff(long time, Batch rows) {
        List<Column> columns = new ArrayList<>();
        columns.add(Column.constant(time == Snapshots.INITIAL ? null : time, rows.size()));
        columns.add(Column.ofLongs(rows.weights(), rows.size()));
        columns.addAll(List.of(rows.columns()));
        return new Batch(columns.toArray(new Column[0]), rows.weights(), rows.size());
    }
}
