package org.flinkcypher.jobs.columnar;

import com.google.common.collect.Maps;
import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.Version;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Writes Parquet, compressed with Snappy. */
final class ParquetTableWriter implements ColumnarWriter {
    private static final byte[] MAGIC = ParquetFile.MAGIC.getBytes(StandardCharsets.US_ASCII);
    private static final long ROW_GROUP_BYTES = 32 << 20;
    private static final int ROW_GROUP_ROWS = 1 << 17;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 128;

    private final List<String> names;
    private final List<Shape> shapes;
    private final MessageType schema;
    private final CountingOutputStream file;
    private final List<BlockMetaData> groups = new ArrayList<>();
    private @Nullable RowGroup group;

    ParquetTableWriter(OutputStream out, Map<String, Shape> columns) throws IOException {
        names = List.copyOf(columns.keySet());
        shapes = List.copyOf(columns.values());
        schema = new MessageType("result", fields(columns));
        file = new CountingOutputStream(out);
        file.write(MAGIC);
    }

    @Override
    public void write(Column[] columns, int row) throws IOException {
        if (group == null) {
            group = new RowGroup();
        }
        RecordConsumer records = group.records;
        records.startMessage();
        for (int c = 0; c < columns.length; c++) {
            writeField(records, names.get(c), c, shapes.get(c), columns[c].get(row));
        }
        records.endMessage();
        if (++group.rows % ROWS_BETWEEN_SIZE_CHECKS == 0
                && (group.rows >= ROW_GROUP_ROWS || group.columns.getBufferedSize() > ROW_GROUP_BYTES)) {
            endRowGroup();
        }
    }

    @Override
    public void finish() throws IOException {
        endRowGroup();
        long start = file.getCount();
        ParquetMetadata footer = new ParquetMetadata(new FileMetaData(schema, Map.of(), Version.FULL_VERSION), groups);
        Util.writeFileMetaData(new ParquetMetadataConverter().toParquetMetadata(1, footer), file);
        BytesUtils.writeIntLittleEndian(file, Math.toIntExact(file.getCount() - start));
        file.write(MAGIC);
        file.flush();
    }

    @Override
    public void close() {}

    private void endRowGroup() throws IOException {
        if (group != null) {
            group.records.flush();
            group.columns.flush();
            BlockMetaData written = new BlockMetaData();
            for (ParquetChunkWriter chunk : group.chunks.values()) {
                ColumnChunkMetaData column = chunk.writeTo(file);
                written.addColumn(column);
                written.setTotalByteSize(written.getTotalByteSize() + column.getTotalUncompressedSize());
            }
            written.setRowCount(group.rows);
            groups.add(written);
            group.columns.close();
            group = null;
        }
    }

    private static void writeField(RecordConsumer out, String name, int index, Shape shape, @Nullable Object value)
            throws IOException {
        if (value == null) {
            return;
        }
        out.startField(name, index);
        switch (shape.kind()) {
            case BOOLEAN -> out.addBoolean((Boolean) value);
            case INTEGER -> out.addLong((Long) value);
            case FLOAT -> out.addDouble(((Number) value).doubleValue());
            case DECIMAL -> out.addBinary(unscaledBytes(shape.width(), value));
            case DATE -> out.addInteger(Math.toIntExact(((LocalDate) value).toEpochDay()));
            case LOCAL_TIME, LOCAL_DATETIME, DATETIME -> out.addLong(shape.ticks(value));
            case LIST -> writeList(out, shape.item(), (List<?>) value);
            case STRUCT -> writeStruct(out, shape, Shape.entries(value));
            case UNKNOWN, STRING, ISO_TEXT, JSON -> out.addBinary(Binary.fromString(shape.text(value)));
        }
        out.endField(name, index);
    }

    /** Big-endian two's complement, with the sign extended to the column's width. */
    private static Binary unscaledBytes(DecimalWidth width, Object number) {
        byte[] digits = width.rescale(number).unscaledValue().toByteArray();
        byte[] padded = new byte[width.bytes()];
        Arrays.fill(padded, (byte) (digits[0] >> 7));
        System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
        return Binary.fromConstantByteArray(padded);
    }

    private static void writeList(RecordConsumer out, Shape item, List<?> items) throws IOException {
        out.startGroup();
        if (!items.isEmpty()) {
            out.startField("list", 0);
            for (Object value : items) {
                out.startGroup();
                writeField(out, "element", 0, item, value);
                out.endGroup();
            }
            out.endField("list", 0);
        }
        out.endGroup();
    }

    private static void writeStruct(RecordConsumer out, Shape shape, Map<?, ?> values) throws IOException {
        out.startGroup();
        int index = 0;
        for (Map.Entry<String, Shape> field : shape.fields().entrySet()) {
            writeField(out, field.getKey(), index++, field.getValue(), values.get(field.getKey()));
        }
        out.endGroup();
    }

    private static List<Type> fields(Map<String, Shape> shapes) {
        return shapes.entrySet().stream()
                .map(entry -> field(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Type field(String name, Shape shape) {
        TimeUnit unit = shape.hasNanos() ? TimeUnit.NANOS : TimeUnit.MICROS;
        return switch (shape.kind()) {
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN).named(name);
            case INTEGER -> Types.optional(PrimitiveTypeName.INT64).named(name);
            case FLOAT -> Types.optional(PrimitiveTypeName.DOUBLE).named(name);
            case DECIMAL ->
                Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                        .length(shape.width().bytes())
                        .as(LogicalTypeAnnotation.decimalType(
                                shape.width().scale(), shape.width().precision()))
                        .named(name);
            case DATE -> annotated(name, PrimitiveTypeName.INT32, LogicalTypeAnnotation.dateType());
            case LOCAL_TIME -> annotated(name, PrimitiveTypeName.INT64, LogicalTypeAnnotation.timeType(false, unit));
            case LOCAL_DATETIME, DATETIME ->
                annotated(
                        name,
                        PrimitiveTypeName.INT64,
                        LogicalTypeAnnotation.timestampType(shape.kind() == Shape.Kind.DATETIME, unit));
            case LIST ->
                Types.optionalList().element(field("element", shape.item())).named(name);
            case STRUCT ->
                Types.optionalGroup()
                        .addFields(fields(shape.fields()).toArray(new Type[0]))
                        .named(name);
            case JSON -> annotated(name, PrimitiveTypeName.BINARY, LogicalTypeAnnotation.jsonType());
            case UNKNOWN, STRING, ISO_TEXT ->
                annotated(name, PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType());
        };
    }

    private static Type annotated(String name, PrimitiveTypeName stored, LogicalTypeAnnotation meaning) {
        return Types.optional(stored).as(meaning).named(name);
    }

    private final class RowGroup {
        final Map<ColumnDescriptor, ParquetChunkWriter> chunks =
                Maps.toMap(schema.getColumns(), ParquetChunkWriter::new);
        final ColumnWriteStore columns = ParquetProperties.builder()
                .withSizeStatisticsEnabled(false)
                .build()
                .newColumnWriteStore(schema, column -> Objects.requireNonNull(chunks.get(column)));
        final RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
        long rows;
    }
}
