package org.flinkcypher.jobs.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.PointValue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ColumnarFormatTest {
    @AutoClose
    private static DuckDb duckDb;

    @TempDir
    Path folder;

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = new DuckDb();
    }

    @ParameterizedTest
    @EnumSource
    void aColumnHasTheTypeThatHoldsAllItsValues(ColumnarFormat format) throws Exception {
        String json = format == ColumnarFormat.PARQUET ? "JSON" : "VARCHAR";
        check(format, "BOOLEAN: true|NULL|false", true, null, false);
        check(format, "BIGINT: -9223372036854775808|NULL", Long.MIN_VALUE, null);
        check(format, "DOUBLE: 1.0|0.5|nan", 1L, 0.5, Double.NaN);
        check(format, json + ": 9007199254740993|0.5", 9_007_199_254_740_993L, 0.5);
        check(
                format,
                "DECIMAL(38,3): -0.100|7.000|NULL|1.125|0.500",
                new BigDecimal("-0.10"),
                7L,
                null,
                new BigDecimal("1.125"),
                0.5);
        check(format, "DECIMAL(38,2)[]: [12345678901234567890.12]", List.of(new BigDecimal("12345678901234567890.12")));
        check(format, json + ": 0.10|\"NaN\"", new BigDecimal("0.10"), Double.NaN);
        check(format, "VARCHAR: é😀||NULL", "é😀", "", null);
        check(format, "VARCHAR: NULL", (Object) null);
        check(format, json + ": \"1\"|1", "1", 1L);
        check(format, "DATE: 1815-12-10", LocalDate.of(1815, 12, 10));
        check(format, "VARCHAR: +999999999-12-31", LocalDate.MAX);
        check(format, "TIME: 12:30:00.5", LocalTime.parse("12:30:00.5"));
        check(format, "TIMESTAMP: 1969-12-31 23:59:59.25", LocalDateTime.parse("1969-12-31T23:59:59.25"));
        check(format, "TIMESTAMP_NS: 2020-01-01 00:00:00.000000001", LocalDateTime.of(2020, 1, 1, 0, 0, 0, 1));
        check(
                format,
                "TIMESTAMP WITH TIME ZONE: 2020-01-01 10:00:00+00",
                ZonedDateTime.parse("2020-01-01T12:00+02:00"));
        check(format, "VARCHAR: P1M-2D", DurationValue.of(1, -2, 0, 0));
        check(format, "BIGINT[]: []|NULL|[1, NULL]", List.of(), null, Arrays.asList(1L, null));
        check(format, "VARCHAR[][]: [[a], [], NULL]", Arrays.asList(List.of("a"), List.of(), null));
        check(
                format,
                "STRUCT(a BIGINT, b VARCHAR[]): {'a': 1, 'b': NULL}|NULL|{'a': NULL, 'b': [x]}",
                Map.of("a", 1L),
                null,
                Map.of("b", List.of("x")));
        check(format, json + ": {}", Map.of());
        check(
                format,
                "STRUCT(crs VARCHAR, x DOUBLE, y DOUBLE, z DOUBLE): {'crs': wgs-84, 'x': 12.5, 'y': 55.5, 'z': NULL}|NULL|{'crs': cartesian-3d, 'x': 1.0, 'y': 2.0, 'z': 3.0}",
                new PointValue(PointValue.Reference.WGS_84, 12.5, 55.5, 0),
                null,
                new PointValue(PointValue.Reference.CARTESIAN_3D, 1, 2, 3));
    }

    @ParameterizedTest
    @EnumSource
    void decimalsBeyond128BitsComeBack(ColumnarFormat format) throws Exception {
        BigDecimal wide = new BigDecimal("-" + "9".repeat(60) + ".01");
        Path file = Files.createTempFile(folder, "wide", "." + format.extension());
        try (OutputStream out = Files.newOutputStream(file)) {
            ResultWriter writer = format.open(out, untyped("v"));
            BatchBuilder rows = new BatchBuilder(1);
            rows.addValues(List.of(wide), 1);
            writer.write(Snapshots.INITIAL, rows.build());
            writer.finish();
        }

        assertThat(ColumnarSourceTest.read(ColumnarSourceTest.inspect(file), List.of("v")))
                .containsExactly(List.of(wide));
    }

    @ParameterizedTest
    @EnumSource
    void anEmptyResultStillHasItsColumns(ColumnarFormat format) throws Exception {
        ResultSchema schema = new ResultSchema(
                "q",
                List.of("count(*)", "a.tags"),
                List.of(Type.INTEGER, Type.listOf(Type.STRING)),
                false,
                false,
                List.of());
        ResultLayout layout = new ResultLayout(schema, false, false, false);
        write(format, layout, writer -> {});
        assertThat(duckDb.strings("SELECT column_name || ' ' || column_type FROM (DESCRIBE t)"))
                .containsExactly("count(*) BIGINT", "a.tags VARCHAR[]");
        assertThat(format.needsAllRows(layout)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void changesHaveATimeAndADiff(ColumnarFormat format) throws Exception {
        ResultSchema schema = new ResultSchema("q", List.of("time"), List.of(Type.STRING), false, true, List.of());
        write(format, new ResultLayout(schema, true, false, false), writer -> {
            BatchBuilder rows = new BatchBuilder(2);
            rows.addValues(List.of("a", Map.of("id", 7L)), 2);
            writer.write(Snapshots.INITIAL, rows.build());
            rows.addValues(List.of("a", Map.of("id", 7L)), -1);
            writer.write(1000, rows.build());
        });
        assertThat(duckDb.strings("SELECT t::VARCHAR FROM t"))
                .containsExactly(
                        "{'_time': NULL, 'diff': 2, 'time': a, 'binding': {'id': 7}}",
                        "{'_time': 1000, 'diff': -1, 'time': a, 'binding': {'id': 7}}");
    }

    @ParameterizedTest
    @EnumSource
    void aLargeResultKeepsItsRowsAndTheirOrder(ColumnarFormat format) throws Exception {
        int count = 100_000;
        Path file = write(format, untyped("n", "text", "list"), writer -> {
            BatchBuilder rows = new BatchBuilder(3);
            for (long n = 0; n < count; n++) {
                // The last row alone makes the first column one of floats.
                Object number = n == count - 1 ? (Object) (double) n : (Object) n;
                rows.addValues(Arrays.asList(number, text(n), n % 3 == 0 ? null : List.of(n % 5)), 1 + n % 2);
                if (rows.isFull() || n == count - 1) {
                    writer.write(Snapshots.INITIAL, rows.build());
                }
            }
        });
        assertThat(
                        duckDb.strings(
                                "SELECT concat_ws(' ', count(*), max(n), count(list), sum(list[1]), bool_and(ok)) FROM"
                                        + " (SELECT *, text = repeat(n::BIGINT || ' ', 70) AND n >= lag(n, 1, 0) OVER (ORDER BY rowid) ok FROM t)"))
                .containsExactly("150000 99999.0 99999 199995 true");
        List<List<Object>> read = ColumnarSourceTest.read(ColumnarSourceTest.inspect(file), List.of("n", "list"));
        assertThat(read).hasSize(150_000).endsWith(Arrays.asList(99_999.0, null));
        assertThat(ColumnarSourceTest.inspect(file).chunks()).hasSizeGreaterThan(1);
    }

    private static String text(long n) {
        return (n + " ").repeat(70);
    }

    private void check(ColumnarFormat format, String expected, Object... values) throws Exception {
        write(format, untyped("v"), writer -> {
            BatchBuilder rows = new BatchBuilder(1);
            Arrays.stream(values).forEach(value -> rows.addValues(Collections.singletonList(value), 1));
            writer.write(Snapshots.INITIAL, rows.build());
        });
        assertThat(duckDb.strings("SELECT typeof(v) FROM t").get(0) + ": "
                        + String.join("|", duckDb.strings("SELECT coalesce(v::VARCHAR, 'NULL') FROM t")))
                .isEqualTo(expected);
    }

    private static ResultLayout untyped(String... columns) {
        List<Type> types = Collections.nCopies(columns.length, Type.ANY);
        return new ResultLayout(
                new ResultSchema("q", List.of(columns), types, false, false, List.of()), false, false, false);
    }

    private interface Rows {
        void writeTo(ResultWriter writer) throws IOException;
    }

    /** Writes a file and loads it as DuckDB's table t. */
    private Path write(ColumnarFormat format, ResultLayout layout, Rows rows) throws Exception {
        Path file = Files.createTempFile(folder, "result", "." + format.extension());
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            ResultWriter writer = format.open(out, layout);
            rows.writeTo(writer);
            writer.finish();
        }
        duckDb.load("t", file);
        return file;
    }
}
