package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.RowReader;
import org.flinkcypher.jobs.source.mapping.ElementMapping;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JsonFilesTest {
    private static final String LOG = """
            {"type":"node","id":"0","labels":["B","A"],"properties":{"id":"ada","n":1,"x":1.0,"gone":null}}
            {"id":"1","properties":{"id":"noor"},"type":"node"}
            {"type":"relationship","id":"0","label":"R","start":{"id":"0","labels":["A"]},"end":{"id":"1"}}
            """;

    @TempDir
    Path path;

    static Stream<String> layouts() {
        String array = "[" + String.join(",", LOG.lines().toList()) + "]";
        return Stream.of(
                LOG,
                "\uFEFF" + LOG.strip(),
                LOG.replace("\n", "\r\n\r\n"),
                LOG.replace("\n", "\r"),
                array,
                array.replace(",", ",\n  "),
                LOG.replace("{", "{\n  "));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void anApocExportIsAGraph(String text) {
        GraphInput input = log(text);

        assertThat(Folder.properties(input, ElementMapping.NODES))
                .containsExactly(Map.of("id", "ada", "n", 1L, "x", 1.0), Map.of("id", "noor"));
        assertThat(Folder.column(input, ElementMapping.NODES, Field.LABELS))
                .containsExactly(List.of("A", "B"), List.of());
        assertThat(Folder.column(input, ElementMapping.RELATIONSHIPS, Field.LABELS))
                .containsExactly("R");
        assertThat(Folder.edges(input)).containsExactly("ada>noor");
        assertThat(input.schema().tables()).noneMatch(TableSchema::changing);
    }

    @Test
    void aLogReplaysInAnyOrder() {
        GraphInput input = log("{\"time\":2000,\"op\":\"delete\",\"type\":\"relationship\",\"id\":\"0\"}\n" + LOG);

        assertThat(Folder.edges(input, 1999)).containsExactly("ada>noor");
        assertThat(Folder.edges(input, 2000)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {"type":"node","id":                                  | line 4: This is not valid JSON
                    {"type":"node","id":5} {}                             | line 4: A line must hold one JSON object
                    [1]                                                   | line 4: A record must be a JSON object
                    {"type":"edge","id":5}                                | line 4, column 'type': It is 'edge'
                    {"type":"node"}                                       | line 4, column 'id': The id is missing
                    {"type":"node","id":5,"time":"soon"}                  | line 4, column 'time': 'soon' is not a time
                    {"type":"node","id":5,"properties":[1]}               | line 4, column 'properties': '[1]' is not a JSON object
                    {"type":"relationship","id":5,"label":"R","start":{}} | line 4, column 'start': The id is missing
                    """)
    void namesWhatIsWrongWithALine(String line, String message) {
        assertThatThrownBy(() -> Folder.edges(log(LOG + line + "\n")))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining("g.jsonl, " + message);
    }

    @Test
    void refusesWhatIsPastTheLimits() {
        String huge = "{\"type\":\"node\",\"id\":1,\"x\":[" + "1,".repeat(RowReader.MAX_RECORD_SIZE) + "1]}";
        assertThatThrownBy(() -> Folder.edges(log(huge))).hasMessageContaining("line 1: A record may be at most 4 MiB");
        assertThatThrownBy(() -> Folder.edges(log("[" + huge + "]")))
                .hasMessageContaining("line 1: A record may be at most 4 MiB");
        assertThatThrownBy(() -> Folder.edges(log("{\"a\":" + "[".repeat(100_000))))
                .hasMessageContaining("nesting depth");
    }

    @Test
    void refusesAnotherEncoding() {
        Folder folder = new Folder(path).with("g.jsonl", LOG.getBytes(StandardCharsets.UTF_16));

        assertThatThrownBy(() -> GraphInput.open(folder.file("g.jsonl"))).hasMessageContaining("UTF-8");
    }

    @Test
    void aFieldMayFirstAppearFarDown() {
        GraphInput input = new Folder(path)
                .with("p.jsonl", "{\"id\":1}\n".repeat(5000) + "{\"id\":2,\"rare\":\"5\",\"other\":true}\n")
                .define("nodes: [{label: P, source: p.jsonl, key: id, types: {rare: integer}}]");

        assertThat(Folder.properties(input, "P"))
                .containsExactly(Map.of("id", 1L), Map.of("id", 2L, "rare", 5L, "other", true));
        assertThat(Folder.column(input, "P", "rare")).containsExactly(null, 5L);
    }

    private GraphInput log(String text) {
        return GraphInput.open(new Folder(path).with("g.jsonl", text).file("g.jsonl"));
    }
}
