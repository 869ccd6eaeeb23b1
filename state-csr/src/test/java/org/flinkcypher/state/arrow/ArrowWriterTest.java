package org.flinkcypher.state.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.flinkcypher.state.TestValues;
import org.flinkcypher.state.column.Column;
import org.junit.jupiter.api.Test;

class ArrowWriterTest {
    private static final List<String> NAMES = List.of("i", "f", "b", "s", "none");
    private static final Column[] COLUMNS = {
        column(1L, null, Long.MIN_VALUE),
        column(0.5, -0.0, 3.0),
        column(true, false, null),
        column("é😀", null, ""),
        column(null, null, null)
    };

    @Test
    void arrowJavaReadsAFileOfColumns() throws IOException {
        byte[] file =
                new ArrowWriter(new ArrowRows(NAMES, COLUMNS, 3, null), Map.of("k", "v"), TestValues.CODEC).toFile();
        try (BufferAllocator allocator = new RootAllocator();
                ArrowFileReader reader =
                        new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(file), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            ValueVectorUtility.validateFull(root);
            assertThat(root.getSchema())
                    .hasToString("Schema<i: Int(64, true), f: FloatingPoint(DOUBLE), b: Bool, s: Utf8, none: Bool>"
                            + "(metadata: {k=v})");
            assertThat(root.contentToTSVString().lines().skip(1))
                    .containsExactly(
                            "1\t0.5\ttrue\té😀\tnull",
                            "null\t-0.0\tfalse\tnull\tnull",
                            "-9223372036854775808\t3.0\tnull\t\tnull");
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Test
    void arrowJavaReadsAStreamInCsrForm() throws IOException {
        ArrowRows.Groups groups = new ArrowRows.Groups(new long[] {7, -9}, new int[] {0, 2, 3});
        ArrowRows rows =
                new ArrowRows(List.of("i", "s"), new Column[] {column(1L, 2L, 3L), column("a", "b", "c")}, 3, groups);
        byte[] stream = new ArrowWriter(rows, Map.of(), TestValues.CODEC).toStream();
        try (BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            ValueVectorUtility.validateFull(reader.getVectorSchemaRoot());
            assertThat(reader.getVectorSchemaRoot().contentToTSVString().lines())
                    .containsExactly(
                            "key\trows",
                            "7\t[{\"i\":1,\"s\":\"a\"},{\"i\":2,\"s\":\"b\"}]",
                            "-9\t[{\"i\":3,\"s\":\"c\"}]");
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Test
    void arrowJavaReadsDecimalsOfOneScale() throws IOException {
        Column[] columns = {column(null, new BigDecimal("-0.10"), new BigDecimal("7.00"))};
        byte[] stream =
                new ArrowWriter(new ArrowRows(List.of("d"), columns, 3, null), Map.of(), TestValues.CODEC).toStream();
        try (BufferAllocator allocator = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            assertThat(reader.getVectorSchemaRoot().contentToTSVString().lines())
                    .containsExactly("d", "null", "-0.10", "7.00");
        }
    }

    @Test
    void everyColumnComesBackAsItWas() {
        Column[] columns = Arrays.copyOf(COLUMNS, COLUMNS.length + 4);
        columns[COLUMNS.length + 2] = column(null, new BigDecimal("-0.10"), new BigDecimal("7.00"));
        columns[COLUMNS.length + 3] = column(new BigDecimal("0.1"), new BigDecimal("0.10"), null);
        columns[COLUMNS.length] = column(1L, 1.0, new TestValues.Clash(3));
        columns[COLUMNS.length + 1] = column("\uD800", null, "a");
        ArrowRows rows = new ArrowRows(List.of("a", "b", "c", "d", "e", "f", "g", "h", "i"), columns, 3, null);
        ArrowReader reader =
                new ArrowReader(new ArrowWriter(rows, Map.of(), TestValues.CODEC).toFile(), TestValues.CODEC);
        for (int c = 0; c < columns.length; c++) {
            for (int row = 0; row < 3; row++) {
                assertThat(reader.column(c).same(row, columns[c], row))
                        .as("column %d, row %d", c, row)
                        .isTrue();
            }
        }
    }

    private static Column column(Object... values) {
        Column column = new Column(0);
        Arrays.stream(values).forEach(column::add);
        return column;
    }
}
