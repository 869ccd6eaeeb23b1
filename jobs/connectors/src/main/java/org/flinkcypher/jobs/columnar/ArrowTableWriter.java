package org.flinkcypher.jobs.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Writes the Arrow IPC file format, uncompressed. */
final class ArrowTableWriter implements ColumnarWriter {
    private static final int MAX_BATCH_ROWS = 1 << 16;
    private static final long MAX_BATCH_BYTES = 32 << 20;

    private final OutputStream out;
    private final List<Shape> shapes;
    private final BufferAllocator allocator = new RootAllocator();
    private final VectorSchemaRoot batch;
    private final ArrowFileWriter writer;
    private int size;
    private long bytes;

    ArrowTableWriter(OutputStream out, Map<String, Shape> columns) throws IOException {
        if (!Object.class.getModule().isOpen("java.nio", RootAllocator.class.getModule())) {
            throw new IOException("Writing Arrow needs --add-opens=java.base/java.nio=ALL-UNNAMED in this JVM."
                    + " On a cluster, add it to env.java.opts.all.");
        }
        this.out = out;
        shapes = List.copyOf(columns.values());
        batch = VectorSchemaRoot.create(new Schema(fields(columns)), allocator);
        writer = new ArrowFileWriter(batch, null, Channels.newChannel(out));
        writer.start();
    }

    @Override
    public void write(Column[] columns, int row) throws IOException {
        for (int c = 0; c < columns.length; c++) {
            set(batch.getVector(c), size, shapes.get(c), columns[c].get(row));
        }
        if (++size == MAX_BATCH_ROWS || bytes > MAX_BATCH_BYTES) {
            writeBatch();
        }
    }

    @Override
    public void finish() throws IOException {
        if (size > 0) {
            writeBatch();
        }
        writer.end();
        out.flush();
    }

    @Override
    public void close() {
        batch.close();
        allocator.close();
    }

    private void writeBatch() throws IOException {
        batch.setRowCount(size);
        writer.writeBatch();
        batch.getFieldVectors().forEach(FieldVector::reset);
        size = 0;
        bytes = 0;
    }

    /** A slot that is not set is null. */
    private void set(FieldVector vector, int index, Shape shape, @Nullable Object value) throws IOException {
        if (value == null) {
            return;
        }
        bytes += Long.BYTES;
        switch (shape.kind()) {
            case BOOLEAN -> ((BitVector) vector).setSafe(index, (Boolean) value ? 1 : 0);
            case INTEGER -> ((BigIntVector) vector).setSafe(index, (Long) value);
            case FLOAT -> ((Float8Vector) vector).setSafe(index, ((Number) value).doubleValue());
            case DECIMAL -> {
                if (vector instanceof Decimal256Vector wide) {
                    wide.setSafe(index, shape.width().rescale(value));
                } else {
                    ((DecimalVector) vector).setSafe(index, shape.width().rescale(value));
                }
            }
            case DATE -> ((DateDayVector) vector).setSafe(index, Math.toIntExact(((LocalDate) value).toEpochDay()));
            case LOCAL_TIME -> {
                if (vector instanceof TimeNanoVector nanos) {
                    nanos.setSafe(index, shape.ticks(value));
                } else {
                    ((TimeMicroVector) vector).setSafe(index, shape.ticks(value));
                }
            }
            case LOCAL_DATETIME, DATETIME -> ((TimeStampVector) vector).setSafe(index, shape.ticks(value));
            case LIST -> setList((ListVector) vector, index, shape.item(), (List<?>) value);
            case STRUCT -> setStruct((StructVector) vector, index, shape, Shape.entries(value));
            case UNKNOWN, STRING, ISO_TEXT, JSON -> {
                byte[] text = shape.text(value).getBytes(UTF_8);
                ((VarCharVector) vector).setSafe(index, text);
                bytes += text.length;
            }
        }
    }

    private void setList(ListVector vector, int index, Shape item, List<?> items) throws IOException {
        int next = vector.startNewValue(index);
        for (Object value : items) {
            set(vector.getDataVector(), next++, item, value);
        }
        vector.endValue(index, items.size());
    }

    private void setStruct(StructVector vector, int index, Shape shape, Map<?, ?> values) throws IOException {
        vector.setIndexDefined(index);
        int ordinal = 0;
        for (Map.Entry<String, Shape> field : shape.fields().entrySet()) {
            set((FieldVector) vector.getChildByOrdinal(ordinal++), index, field.getValue(), values.get(field.getKey()));
        }
    }

    private static List<Field> fields(Map<String, Shape> shapes) {
        return shapes.entrySet().stream()
                .map(entry -> field(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Field field(String name, Shape shape) {
        TimeUnit unit = shape.hasNanos() ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
        return switch (shape.kind()) {
            case BOOLEAN -> Field.nullable(name, ArrowType.Bool.INSTANCE);
            case INTEGER -> Field.nullable(name, new ArrowType.Int(Long.SIZE, true));
            case FLOAT -> Field.nullable(name, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
            case DECIMAL -> {
                DecimalWidth width = shape.width();
                yield Field.nullable(
                        name, new ArrowType.Decimal(width.precision(), width.scale(), width.bytes() * Byte.SIZE));
            }
            case DATE -> Field.nullable(name, new ArrowType.Date(DateUnit.DAY));
            case LOCAL_TIME -> Field.nullable(name, new ArrowType.Time(unit, Long.SIZE));
            case LOCAL_DATETIME -> Field.nullable(name, new ArrowType.Timestamp(unit, null));
            case DATETIME -> Field.nullable(name, new ArrowType.Timestamp(unit, "UTC"));
            case LIST ->
                new Field(name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(field("item", shape.item())));
            case STRUCT -> new Field(name, FieldType.nullable(ArrowType.Struct.INSTANCE), fields(shape.fields()));
            case UNKNOWN, STRING, ISO_TEXT, JSON -> Field.nullable(name, ArrowType.Utf8.INSTANCE);
        };
    }
}
