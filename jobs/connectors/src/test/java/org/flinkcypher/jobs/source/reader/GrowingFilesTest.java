package org.flinkcypher.jobs.source.reader;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.jobs.columnar.DuckDb;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.file.DataFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are written into a followed folder piece by piece. The reader's clock is in the test's hands. */
@Timeout(300)
class GrowingFilesTest {
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration STALL = Duration.ofSeconds(11);
    private static final List<String> ROWS = List.of("1 whole", "22 zwölf €", "333 two\nlines, \"quoted\"");
    private static final String CSV = "id,v\n1,whole\n22,zwölf €\n333,\"two\nlines, \"\"quoted\"\"\"\n";
    private static final String JSON_LINES = """
            {"id":1,"v":"whole"}
            {"id":22,"v":"zwölf €"}
            {"id":333,"v":"two\\nlines, \\"quoted\\""}
            """;

    @TempDir
    Path path;

    private final SourceRecoveryTest.Collected out = new SourceRecoveryTest.Collected();
    private Folder folder;
    private String table = "key: id";
    private List<Field> fields = List.of(Field.property("id"), Field.property("v"));
    private FolderReader reader;
    private long nanos;

    @BeforeEach
    void createTheFolder() {
        folder = new Folder(path).with("in/.keep", "");
    }

    static Stream<Arguments> texts() throws IOException {
        String array = "[\n" + JSON_LINES.strip().replace("}\n", "},\n") + "\n]";
        byte[] csv = CSV.getBytes(UTF_8);
        return Stream.of(
                Arguments.of("a.csv", "UTF-8", csv),
                Arguments.of("titled.csv", "UTF-8", ("\uFEFFAccounts\nas of today\n" + CSV).getBytes(UTF_8)),
                Arguments.of(
                        "crlf.csv",
                        "UTF-8",
                        CSV.replaceAll("(?<!two)\n", "\r\n").getBytes(UTF_8)),
                Arguments.of(
                        "header.csv",
                        "UTF-8",
                        CSV.replace("id,v\n", "id,\"v\n\"\n").getBytes(UTF_8)),
                Arguments.of("wide.csv", "UTF-16", ("\uFEFF" + CSV).getBytes(UTF_16LE)),
                Arguments.of("a.csv.gz", "UTF-8", gzipped(csv, 10, 19, 33)),
                Arguments.of("a.jsonl", "UTF-8", JSON_LINES.getBytes(UTF_8)),
                Arguments.of("a.jsonl.gz", "UTF-8", gzipped(JSON_LINES.getBytes(UTF_8))),
                Arguments.of("array.json", "UTF-8", array.getBytes(UTF_8)),
                Arguments.of(
                        "pretty.json", "UTF-8", JSON_LINES.replace("{", "{\n  ").getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("texts")
    void textThatArrivesByteByByteShowsOnlyWholeRows(String name, String encoding, byte[] bytes) throws IOException {
        table += ", csv: {encoding: " + encoding + "}";
        copyInPieces(name, bytes, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.parquet", "a.arrow", "a.arrows"})
    void columnarFilesAreReadWhenTheyAreWhole(String name) throws Exception {
        String rows = "SELECT * FROM (VALUES (1, 'whole'), (22, 'zwölf €'), (333, 'two\nlines, \"quoted\"')) t(id, v)";
        try (DuckDb duck = new DuckDb()) {
            if (name.endsWith("parquet")) {
                duck.run("COPY (" + rows + ") TO '" + path.resolve(name) + "'");
            } else {
                duck.writeArrow(rows, path.resolve(name), CodecType.NO_COMPRESSION);
            }
        }
        copyInPieces(name, Files.readAllBytes(path.resolve(name)), 4);
    }

    /** At random cuts, the job is also resumed from a checkpoint, and so starts over a half-copied file. */
    private void copyInPieces(String name, byte[] bytes, int piece) throws IOException {
        Random random = new Random(name.hashCode());
        start(FolderState.FRESH);
        for (int length = piece; length < bytes.length + piece; length += piece) {
            folder.with("in/" + name, Arrays.copyOf(bytes, Math.min(length, bytes.length)));
            if (random.nextBoolean()) {
                resume();
            }
            pass(PAUSE);
            assertThat(rows()).as("after %d bytes", length).isEqualTo(ROWS.subList(0, rows().size()));
            assertThat(out.messages.get(out.messages.size() - 1).toString()).contains("CAUGHT_UP");
        }
        assertThat(rows()).isEqualTo(ROWS);
    }

    @Test
    void aLastLineWithoutABreakIsReadWhenTheFileIsQuiet() throws IOException {
        write("1.csv", "id,v\n1,a\n2,b");
        start(FolderState.FRESH);
        pass(Duration.ofSeconds(9));
        assertThat(rows()).containsExactly("1 a");
        pass(Duration.ofSeconds(2));
        assertThat(rows()).containsExactly("1 a", "2 b");

        write("1.csv", "id,v\n1,a\n2,b\n3,c\n");
        resume();
        pass(PAUSE);
        assertThat(rows()).containsExactly("1 a", "2 b", "3 c");
    }

    @Test
    void aLineThatGoesOnAfterAllReplacesItsRowOrIsRefused() throws IOException {
        write("1.csv", "id,v\n1,hal");
        write("2.csv", "v,id\nb,2");
        start(FolderState.FRESH);
        pass(STALL);
        write("1.csv", "id,v\n1,half\n");
        pass(PAUSE);
        assertThat(rows()).containsExactly("1 hal", "2 b", "1 half");

        write("2.csv", "v,id\nb,25\n");
        assertThatThrownBy(() -> pass(PAUSE)).hasMessageContainingAll("2.csv, line 2", "has gone on since");
    }

    @ParameterizedTest
    @ValueSource(strings = {"i", "id,", "id,v\n2", "id,v\n2,\"b\n", "id,v\n2,\"b"})
    void aStalledCopyIsNamedAndHoldsNothingUp(String start) throws IOException {
        write("1.csv", start);
        start(FolderState.FRESH);
        pass(STALL);
        write("2.csv", "id,v\n3,c\n");
        pass(PAUSE);
        assertThat(rows()).containsExactly("3 c");
        assertThat(reader.stalled().messages()).singleElement().asString().contains("1.csv is not whole");

        write("1.csv", start.contains("b\n") ? "id,v\n2,\"b\n\"\n" : "id,v\n2,\"b\"\n");
        pass(PAUSE);
        assertThat(rows()).map(String::strip).containsExactly("3 c", "2 b");
        assertThat(reader.stalled().getValue()).isZero();
    }

    @Test
    void aFileThatNeverRestsIsReadAsItGrowsAndOnceUnderItsFinalName() throws IOException {
        start(FolderState.FRESH);
        StringBuilder text = new StringBuilder("id,v\n");
        for (int id = 0; id < 12; id++) {
            write("upload", text.append(id).append(",x\n").toString());
            pass(Duration.ofMillis(250));
        }
        assertThat(rows()).hasSize(12);

        Files.delete(path.resolve("in/upload"));
        write("1.csv", text + "12,x\n");
        pass(PAUSE);
        assertThat(rows()).hasSize(13).doesNotHaveDuplicates();
    }

    @Test
    void aCopyMayBeStartedAgainButAFileMayNotShrink() throws IOException {
        write("1.csv", "id,v\n1,a\n2,b\n");
        start(FolderState.FRESH);
        pass(PAUSE);
        write("1.csv", "id,v\n1");
        pass(PAUSE);
        write("1.csv", "id,v\n1,a\n2,b\n3,c\n");
        pass(PAUSE);
        assertThat(rows()).containsExactly("1 a", "2 b", "3 c");

        write("1.csv", "id,v\n");
        assertThatThrownBy(() -> pass(STALL)).hasMessageContaining("1.csv: The file has changed since it was read");
    }

    @Test
    void aLargeFileIsReadOnInItsLastChunk() throws IOException {
        String value = "\"" + "x\n".repeat(500) + "\"";
        String text = IntStream.range(0, 9000)
                .mapToObj(id -> id + "," + value + "\n")
                .collect(Collectors.joining("", "id,v\n", ""));
        fields = List.of(Field.property("id"));
        start(FolderState.FRESH);
        write("1.csv", text.substring(0, text.length() - 5000));
        pass(PAUSE);
        write("1.csv", text);
        pass(PAUSE);
        assertThat(rows())
                .isEqualTo(IntStream.range(0, 9000).mapToObj(Integer::toString).toList());
    }

    @Test
    void aPositionOfFormat1GoesOnInAFileThatHasGrown() throws IOException {
        write("1.csv", "id,v\n1,a\n");
        DataFile file = new DataFile(Paths.of(folder.file("in/1.csv")), 9);
        DataOutputSerializer saved = new DataOutputSerializer(64);
        saved.writeInt(1);
        saved.writeUTF("before/1.csv");
        for (long number : new long[] {file.size(), 1000, file.checksum()}) {
            saved.writeLong(number);
        }
        saved.writeInt(1);
        saved.writeUTF("");
        saved.write(new byte[3 * Long.BYTES]);
        saved.writeBoolean(true);

        write("1.csv", "id,v\n1,a\n2,b\n");
        start(FolderState.FORMAT.deserialize(1, saved.getCopyOfBuffer()));
        pass(PAUSE);
        assertThat(rows()).containsExactly("2 b");
    }

    @Test
    void laterHeadersMatchTheQueryAndEachOtherInAnyCaseAndSpacing() throws IOException {
        fields = List.of(Field.property("v"), Field.PROPERTIES);
        start(FolderState.FRESH);
        write("1.csv", "ID,V,First Name\n1,a,Ada\n");
        pass(PAUSE);
        Files.delete(path.resolve("in/1.csv"));
        resume();
        write("2.csv", "id, v,first_name\n2,b,Noor\n");
        pass(PAUSE);
        assertThat(values())
                .containsExactly(
                        List.of("a", Map.of("id", 1L, "v", "a", "First Name", "Ada")),
                        List.of("b", Map.of("id", 2L, "v", "b", "First Name", "Noor")));
    }

    @Test
    void aCommandThatReadsOnceLeavesOutWhatIsCutAndSaysSo() throws IOException {
        write("1.csv", "id,v\n1,a\n2,b");
        write("2.csv", "id,v\n3,c\n4,\"cut");
        write("3.json", "[{\"id\":5,\"v\":\"e\"},{\"id\"");
        write("4.parquet", "PAR1 and no footer");
        for (String name : List.of("1.csv", "2.csv")) {
            Files.setLastModifiedTime(
                    path.resolve("in/" + name), FileTime.fromMillis(System.currentTimeMillis() - 9900));
        }
        GraphInput input = GraphInput.open(define());
        assertThat(Folder.column(input, "P", "v")).containsExactly("a", "b", "c");
        assertThat(input.isWhole()).isFalse();
        assertThat(input.warnings())
                .map(warning -> warning.replaceFirst("(?s).*/(\\S+) is not whole.*", "$1"))
                .containsExactly("2.csv", "3.json", "4.parquet");
    }

    private void write(String name, String text) {
        folder.with("in/" + name, text);
    }

    private String define() {
        return folder.with("graph.yaml", "nodes: [{label: P, source: {path: in, follow: true}, " + table + "}]")
                .file("graph.yaml");
    }

    private void start(FolderState state) {
        GraphInput input = GraphInput.open(define(), null, List.of("MATCH (p:P) RETURN p.v"), true);
        FolderSource source = (FolderSource) input.graph().sources().get(0);
        reader = new FolderReader(source.followed(SourceRecoveryTest.request(input, fields)), () -> {}, () -> nanos);
        reader.addSplits(List.of(state));
    }

    private void resume() throws IOException {
        start(SourceRecoveryTest.checkpoint(reader));
    }

    private void pass(Duration time) {
        for (long end = nanos + time.toNanos(); nanos < end; ) {
            if (reader.pollNext(out) == InputStatus.NOTHING_AVAILABLE) {
                nanos += Duration.ofMillis(250).toNanos();
            }
        }
    }

    private List<String> rows() {
        return values().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }

    private List<List<Object>> values() {
        List<List<Object>> rows = new ArrayList<>();
        out.messages.stream()
                .filter(ChangeBatch.class::isInstance)
                .map(ChangeBatch.class::cast)
                .forEach(batch -> {
                    for (int row = 0; row < batch.rows().size(); row++) {
                        rows.add(batch.rows()
                                .row(row)
                                .subList(ChangeBatch.FIRST_VALUE, ChangeBatch.FIRST_VALUE + fields.size()));
                    }
                });
        return rows;
    }

    /** A member ends at each of the cuts. */
    private static byte[] gzipped(byte[] text, int... cuts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int start = 0;
        for (int end :
                IntStream.concat(IntStream.of(cuts), IntStream.of(text.length)).toArray()) {
            try (OutputStream member = new GZIPOutputStream(bytes)) {
                member.write(text, start, end - start);
            }
            start = end;
        }
        return bytes.toByteArray();
    }
}
