package org.flinkcypher.jobs.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormat;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowReader;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.value.DurationValue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnarSourceTest {
    @AutoClose
    private static DuckDb duckDb;

    @TempDir
    Path folder;

    @BeforeAll
    static void connect() throws SQLException {
        duckDb = new DuckDb();
    }

    private static Map<String, Object> valuesBySql() {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("true", true);
        values.put("(-5)::TINYINT", -5L);
        values.put("200::UTINYINT", 200L);
        values.put("60000::USMALLINT", 60_000L);
        values.put("4000000000::UINTEGER", 4_000_000_000L);
        values.put("9223372036854775807::UBIGINT", Long.MAX_VALUE);
        values.put("(-9223372036854775807)::BIGINT", -Long.MAX_VALUE);
        values.put("1.5::FLOAT", 1.5);
        values.put("0.1::DOUBLE", 0.1);
        values.put("(-12.34)::DECIMAL(6, 2)", new BigDecimal("-12.34"));
        values.put("(-12.34)::DECIMAL(30, 3)", new BigDecimal("-12.340"));
        values.put("123456789012345678::DECIMAL(18, 0)", new BigDecimal("123456789012345678"));
        values.put("'é😀, and more than twelve bytes'", "é😀, and more than twelve bytes");
        values.put("''", "");
        values.put("[1.50, NULL]::DECIMAL(6, 2)[]", Arrays.asList(new BigDecimal("1.50"), null));
        values.put("'b'::ENUM('a', 'b')", "b");
        values.put("'text'::BLOB", "text");
        values.put("'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID", "f81d4fae-7dec-11d0-a765-00a0c91e6bf6");
        values.put("DATE '1969-07-20'", LocalDate.of(1969, 7, 20));
        values.put("TIME '12:30:01.5'", LocalTime.parse("12:30:01.5"));
        values.put("TIMESTAMP '1969-07-20 20:17:40.000001'", ZonedDateTime.parse("1969-07-20T20:17:40.000001Z"));
        values.put("TIMESTAMP_MS '2020-01-02 03:04:05.006'", ZonedDateTime.parse("2020-01-02T03:04:05.006Z"));
        values.put(
                "TIMESTAMP_NS '2020-01-02 03:04:05.000000007'", ZonedDateTime.parse("2020-01-02T03:04:05.000000007Z"));
        values.put("TIMESTAMPTZ '2020-01-02 03:04:05+02'", ZonedDateTime.parse("2020-01-02T01:04:05Z"));
        values.put("INTERVAL '14 months 3 days 4.5 seconds'", DurationValue.of(14, 3, 4, 500_000_000));
        values.put("[1, NULL, 3]", Arrays.asList(1L, null, 3L));
        values.put("[]::VARCHAR[]", List.of());
        values.put("[['a'], [], NULL]", Arrays.asList(List.of("a"), List.of(), null));
        values.put("[1, 2]::INTEGER[2]", List.of(1L, 2L));
        values.put("[{x: 1}, {x: 2}]", List.of(Map.of("x", 1L), Map.of("x", 2L)));
        values.put("{a: 1, b: NULL::INTEGER, c: ['x']}", Map.of("a", 1L, "c", List.of("x")));
        values.put("MAP {'k': 1, 'l': 2}", Map.of("k", 1L, "l", 2L));
        return values;
    }

    @ParameterizedTest
    @CsvSource({
        "t.parquet, COMPRESSION snappy",
        "t.parquet, PARQUET_VERSION v2",
        "t.arrow, NO_COMPRESSION",
        "t.arrows, ZSTD",
    })
    void everyTypeBecomesItsCypherValue(String name, String option) throws Exception {
        List<String> expressions = List.copyOf(valuesBySql().keySet());
        String columns = IntStream.range(0, expressions.size())
                .mapToObj(c -> expressions.get(c) + " AS c" + c)
                .collect(Collectors.joining(", "));
        TableFile file = write(
                name,
                option,
                "SELECT * EXCLUDE (i, j) FROM range(3) r(i) LEFT JOIN (SELECT " + columns
                        + ", unnest([0, 2]) j) ON i = j ORDER BY i");
        List<Object> values = new ArrayList<>(valuesBySql().values());
        assertThat(read(file, file.columns()))
                .containsExactly(values, Arrays.asList(new Object[values.size()]), values);
        assertThat(List.of(file.type("c0"), file.type("c1"), file.type("c9"), file.type("c11"), file.type("c12")))
                .containsExactly(Type.BOOLEAN, Type.INTEGER, Type.DECIMAL, Type.DECIMAL, Type.STRING);
        for (int c = 0; c < values.size(); c++) {
            assertThat(read(file, List.of("c" + c)).get(2)).containsExactly(values.get(c));
        }
    }

    @ParameterizedTest
    @CsvSource({"pages-v2.parquet, 1969-07-20T20:17:40Z", "lz4.feather, 1969-07-20T21:17:40+01:00[Europe/Oslo]"})
    void whatPyArrowWritesIsRead(String name, ZonedDateTime moment) throws Exception {
        List<String> tags =
                IntStream.range(0, 80).mapToObj(i -> i % 2 == 0 ? "a" : null).toList();
        assertThat(read(fixture(name), List.of("at", "day", "clock", "half", "nothing", "tags", "kind")))
                .containsExactly(
                        Arrays.asList(moment, LocalDate.of(1969, 7, 20), LocalTime.of(1, 2, 3), 1.5, null, tags, "x"),
                        Arrays.asList(new Object[7]));
    }

    @Test
    void arrowsRarerFormsAreReadOrRefused() throws Exception {
        assertThat(read(fixture("lz4.feather"), List.of("runs", "span")))
                .containsExactly(List.of("r", DurationValue.of(0, 0, 90, 0)), Arrays.asList("r", null));
        assertThat(read(fixture("lz4.feather"), List.of("either")).get(0).get(0))
                .asString()
                .startsWith("column 'either': Cypher has no counterpart for the type Union");
        assertThat(read(fixture("dictionaries.arrows"), List.of("kind")))
                .containsExactly(List.of("a"), List.of("b"), List.of("c"));
    }

    @Test
    void arrowViewsAndLargeTypesAreRead() throws Exception {
        String query = "SELECT repeat('skipped ', 9) a, repeat('x', 20) b, [repeat('y', 20)] c, 7 d";
        for (String setting : List.of("arrow_large_buffer_size", "produce_arrow_string_view")) {
            duckDb.run("SET arrow_output_version = '1.4'; SET " + setting + " = true");
            TableFile file = write("t.arrow", "NO_COMPRESSION", query);
            duckDb.run("RESET arrow_output_version; RESET " + setting);
            assertThat(read(file, List.of("d", "c", "b")))
                    .containsExactly(List.of(7L, List.of("y".repeat(20)), "x".repeat(20)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "t.parquet, COMPRESSION uncompressed, 120000",
        "t.parquet, COMPRESSION snappy, 120000",
        "t.parquet, COMPRESSION gzip, 120000",
        "t.parquet, COMPRESSION zstd, 120000",
        "t.parquet, COMPRESSION lz4_raw, 120000",
        "t.parquet, COMPRESSION brotli, 120000",
        "t.parquet, PARQUET_VERSION v2, 120000",
        "t.parquet, COMPRESSION snappy, 0",
        "t.arrow, ZSTD, 120000",
        "t.arrows, NO_COMPRESSION, 120000",
        "t.arrow, LZ4_FRAME, 300",
        "t.arrow, NO_COMPRESSION, 0",
    })
    void chunksHoldEachRowOnceInEveryCodec(String name, String option, int rows) throws Exception {
        TableFile file = write(
                name,
                option,
                "SELECT i, 'n' || i % 7 AS s, (['a', 'b'][i % 2 + 1])::ENUM('a', 'b') e FROM range(" + rows + ") r(i)");
        assertThat(file.rows()).isEqualTo(rows);
        assertThat(file.chunks().size() > 1).isEqualTo(rows > 100_000);
        List<List<Object>> read = read(file, List.of("s", "i", "e"));
        assertThat(read).hasSize(rows);
        assertThat(IntStream.range(0, rows))
                .allMatch(i -> read.get(i).equals(List.of("n" + i % 7, (long) i, i % 2 == 0 ? "a" : "b")));
        assertThat(read(file, List.of())).hasSize(rows);
    }

    @ParameterizedTest
    @CsvSource({"t.parquet, COMPRESSION snappy", "t.arrow, NO_COMPRESSION"})
    void aValueWithoutCounterpartSpoilsOnlyItsRowAndColumn(String name, String option) throws Exception {
        TableFile file = write(
                name,
                option,
                "FROM (VALUES (1, 18446744073709551615::UBIGINT, 'a'::BLOB), (2, 5, '\\xFF'::BLOB), (3, 6, 'c'::BLOB))"
                        + " t(id, big, bytes)");
        assertThat(read(file, file.columns()))
                .containsExactly(
                        List.of("column 'big': '18446744073709551615' is too large for an integer"),
                        List.of("column 'bytes': The value is not UTF-8 text, and Cypher has no type for bytes"),
                        List.of(3L, 6L, "c"));
        assertThat(read(file, List.of("id"))).containsExactly(List.of(1L), List.of(2L), List.of(3L));
    }

    @ParameterizedTest
    @CsvSource({"t.parquet, COMPRESSION gzip", "t.arrow, ZSTD"})
    void aColumnThatIsNotUsedIsNotRead(String name, String option) throws Exception {
        Path path = folder.resolve(name);
        write(name, option, "SELECT 1 id, md5(i::VARCHAR) noise FROM range(5000) r(i)");
        byte[] bytes = Files.readAllBytes(path);
        Arrays.fill(bytes, bytes.length / 3, bytes.length / 2, (byte) -1);
        Files.write(path, bytes);
        assertThat(read(inspect(path), List.of("id"))).hasSize(5000);
        assertThatIOException().isThrownBy(() -> read(inspect(path), List.of("noise")));
    }

    @ParameterizedTest
    @CsvSource({
        "t.parquet, COMPRESSION snappy, is cut short, not a Parquet file",
        "t.arrow, NO_COMPRESSION, is cut short, not an Arrow IPC file",
        "t.arrows, NO_COMPRESSION, ends too early, not an Arrow IPC file"
    })
    void aFileThatIsCutShortOrOfAnotherKindIsNamedAsSuch(String name, String option, String cut, String other)
            throws Exception {
        Path path = folder.resolve(name);
        write(name, option, "FROM range(5000)");
        byte[] bytes = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(bytes, bytes.length / 2));
        assertThatIOException().isThrownBy(() -> inspect(path)).withMessageContaining(cut);
        for (String text : List.of("", "id,name\n1,Ada\n")) {
            Files.writeString(path, text);
            assertThatIOException().isThrownBy(() -> inspect(path)).withMessageContaining(other);
        }
    }

    private TableFile fixture(String name) throws Exception {
        return inspect(Path.of(getClass().getResource(name).toURI()));
    }

    private TableFile write(String name, String option, String query) throws Exception {
        Path path = folder.resolve(name);
        duckDb.write(path, option, query);
        return inspect(path);
    }

    static TableFile inspect(Path path) throws IOException {
        FileFormat format = path.toString().endsWith(".parquet") ? new ParquetFile.Format() : new ArrowFile.Format();
        return format.inspect(new DataFile(Paths.of(path.toString()), Files.size(path)));
    }

    /** A bad row is given as its message. */
    static List<List<Object>> read(TableFile file, List<String> columns) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (Chunk chunk : file.chunks()) {
            Row row = new Row(columns);
            try (RowReader reader = file.read(chunk, row)) {
                while (true) {
                    try {
                        if (!reader.next()) {
                            break;
                        }
                        rows.add(IntStream.range(0, columns.size())
                                .mapToObj(row::get)
                                .toList());
                    } catch (BadDataException bad) {
                        rows.add(List.of(bad.getMessage()));
                    }
                    if (reader.position() != rows.size()) {
                        throw new AssertionError("Row " + rows.size() + " has the position " + reader.position());
                    }
                }
            }
        }
        return rows;
    }
}
