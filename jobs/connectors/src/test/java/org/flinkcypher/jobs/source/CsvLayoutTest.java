package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.RowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest {
    private static final String PEOPLE = "nodes: [{label: P, source: p.csv, key: id}]\n";
    private static final String CLEAN = "id,name,age\n1,\"Ada, Zoë\",36\n2,Noor,\n";
    private static final List<Map<String, Object>> ROWS =
            List.of(Map.of("id", 1L, "name", "Ada, Zoë", "age", 36L), Map.of("id", 2L, "name", "Noor"));

    @TempDir
    Path path;

    static Stream<String> asPeopleSaveIt() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN,
                CLEAN.strip(),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "id;name;age\n1;Ada, Zoë;36\n2;Noor;\n",
                "id\tname\tage\n1\tAda, Zoë\t36\n2\tNoor\t\n",
                "id|name|age\n1|Ada, Zoë|36\n2|Noor|\n",
                "sep=;\nid;name;age\n1;Ada, Zoë;36\n2;Noor;\n",
                "\uFEFF\"id\",\"name\",\"age\"\n\"1\",\"Ada, Zoë\",\"36\"\n\"2\",\"Noor\",\"\"\n",
                "id, name, age\n1, \"Ada, Zoë\", 36\n2, Noor, \n",
                "id,name,age,\n1,\"Ada, Zoë\",36,\n2,Noor,,\n",
                ",id,name,age\n0,1,\"Ada, Zoë\",36\n1,2,Noor,\n",
                "\n\nid,name,age\n\n1,\"Ada, Zoë\",36\n,,\n   \n2,Noor,\n\n\n",
                "Our people\n\n" + CLEAN,
                "Our people,,\nMade on,2024-01-02,\n,,\n" + CLEAN,
                "\"Our\" people; all of them\nid,all\n" + CLEAN,
                "# made by hand\n# on a Tuesday, late, alone\n" + CLEAN);
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveIt")
    void givesTheCleanFilesRows(String text) {
        assertThat(read(text, PEOPLE)).isEqualTo(ROWS);
    }

    @Test
    void findsColumnsInAnyCaseAndSpacing() {
        Folder folder = new Folder(path)
                .with("p.csv", " ID ,First Name,AGE\n1,Ada,36\n")
                .with("graph.yaml", PEOPLE);
        GraphInput input =
                GraphInput.open(folder.file("graph.yaml"), null, List.of("MATCH (p:P {age: 36}) RETURN p.firstName"));

        assertThat(Folder.properties(input, "P")).containsExactly(Map.of("id", 1L, "firstName", "Ada", "age", 36L));
        assertThat(input.warnings()).contains("The property 'firstName' of P is read from the column 'First Name'");
    }

    @Test
    void aDefinitionAndAQueryMaySpellTheKeyDifferently() {
        Folder folder = new Folder(path).with("p.csv", "ID\n1\n").with("graph.yaml", PEOPLE);
        GraphInput input = GraphInput.open(folder.file("graph.yaml"), null, List.of("MATCH (p) RETURN p.ID"));

        assertThat(Folder.properties(input, "P")).containsExactly(Map.of("ID", 1L));
        assertThat(input.warnings()).isEmpty();
    }

    @Test
    void refusesARowOfTotalsBelowNumberedRows() {
        assertThatThrownBy(() -> read("id,n\n1,5\n2,6\nTotal,11\n", PEOPLE))
                .hasMessageContaining("line 4, column 'id': 'Total' looks like a row of totals");
        assertThat(read("id\nShell\nTotal\n", PEOPLE)).containsExactly(Map.of("id", "Shell"), Map.of("id", "Total"));
    }

    @Test
    void keepsApartColumnsThatDifferOnlyInCase() {
        assertThat(read("id,ID,name,Name\n1,2,a,b\n", PEOPLE))
                .containsExactly(Map.of("id", 1L, "ID", 2L, "name", "a", "Name", "b"));
    }

    @Test
    void keepsQuotedLineBreaksAndQuotes() {
        assertThat(read("id,note\n1,\"a\r\n\"\"b\"\"\"\n2,5\" nail\n#3, x \n", PEOPLE))
                .containsExactly(
                        Map.of("id", "1", "note", "a\r\n\"b\""),
                        Map.of("id", "2", "note", "5\" nail"),
                        Map.of("id", "#3", "note", " x "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE"})
    void readsAnotherEncodingOnlyWhenItIsNamed(String encoding) {
        Folder folder = new Folder(path).with("p.csv", CLEAN.getBytes(Charset.forName(encoding)));

        assertThatThrownBy(() -> folder.define(PEOPLE))
                .hasMessageContaining("p.csv, line ")
                .hasMessageContaining("csv: {encoding:");
        assertThat(Folder.properties(folder.define("csv: {encoding: " + encoding + "}\n" + PEOPLE), "P"))
                .isEqualTo(ROWS);
    }

    @Test
    void refusesBadBytesFarDown() {
        Folder folder = new Folder(path)
                .with(
                        "p.csv",
                        ("id,name\n" + "1,a\n".repeat(20_000) + "2,Zoë\n").getBytes(StandardCharsets.ISO_8859_1));

        assertThatThrownBy(() -> Folder.properties(folder.define(PEOPLE), "P"))
                .hasMessageContaining("p.csv, line 20002: This is not UTF-8 text");
    }

    @Test
    void refusesRowsThatDoNotFitTheHeader() {
        assertThatThrownBy(() -> read("id,name\n1,Ada\n2,Noor,Khan\n", PEOPLE))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining("p.csv, line 3: The row has 3 fields where the file has 2 columns");
        assertThatThrownBy(() -> read("id,name\n1,\"A\nda\"\n2\n", PEOPLE))
                .hasMessageContaining("line 4: The row has 1 field ");
        assertThatThrownBy(() -> read("id,name\n1,\"Ada\n2,Noor\n", PEOPLE))
                .hasMessageContaining("p.csv, line 2: Unclosed quoted field");
    }

    @Test
    void refusesARecordPastTheLimit() {
        String huge = "x".repeat(RowReader.MAX_RECORD_SIZE + 1);
        for (String text :
                List.of(huge, "id,name\n1," + huge + "\n", "id,name\n1" + ",".repeat(huge.length()) + "x\n")) {
            assertThatThrownBy(() -> read(text, PEOPLE))
                    .isInstanceOf(BadDataException.class)
                    .hasMessageContaining("at most 4 MiB");
        }
    }

    @Test
    void choosesColumnsOfOneNameByPositionOrByNewNames() {
        Folder folder = new Folder(path).with("k.csv", "Person.id|Person.id|since\n1|2|2010\n2|3|2011\n");
        String knows =
                "relationships: [{type: K, source: k.csv, from: {label: P, column: %s}, to: {label: P, column: %s}}]\n";

        assertThat(Folder.edges(folder.define(knows.formatted(1, 2)))).containsExactly("1>2", "2>3");
        assertThat(Folder.column(folder.define(knows.formatted(1, 2)), "P-K->P", "since"))
                .containsExactly(2010L, 2011L);
        assertThat(Folder.edges(folder.define("csv: {columns: [a, b]}\n" + knows.formatted("b", "a"))))
                .containsExactly("2>1", "3>2");
        assertThatThrownBy(() -> folder.define(knows.formatted("Person.id", "Person.id")))
                .isInstanceOf(DefinitionException.class)
                .hasMessageContaining("two columns named 'Person.id'")
                .hasMessageContaining("'column: 2'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 2\n2 3\n3 1\n",
                "# Directed graph, of three\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n# more\n3\t1",
                "% sym\n1 2 0.5\n2 3\n3 1 7\n",
                "  1   2\r\n\r\n2\t 3 # a note\r\n  # indented\r\n3 1 \r\n",
                "1\t2\n2 3\n3\t1\n",
                "1,2\n2,3\n3,1\n",
                "source,target\n1,2\n2,3\n3,1\n",
                "who;whom\n1;2\n2;3\n3;1\n"
            })
    void anEdgeListIsAGraph(String text) {
        Folder folder =
                new Folder(path).with("e.txt", text).withGzipped("e.txt.gz", text.substring(0, 6), text.substring(6));

        assertThat(Folder.edges(GraphInput.open(folder.file("e.txt")))).containsExactly("1>2", "2>3", "3>1");
        assertThat(Folder.edges(GraphInput.open(folder.file("e.txt.gz")))).containsExactly("1>2", "2>3", "3>1");
    }

    @Test
    void anEdgeListLosesNoFirstRow() {
        String edges =
                "relationships: [{type: E, source: e.txt, from: {label: N, column: a}, to: {label: N, column: b}}]\n";
        String named = "csv: {columns: [a, b], comment: '#', delimiter: ' '}\n" + edges;

        assertThat(Folder.edges(new Folder(path)
                        .with("e.txt", "ada noor\n#x\nnoor\tada\n")
                        .define(named)))
                .containsExactly("ada>noor", "noor>ada");
        assertThatThrownBy(() -> new Folder(path).with("e.txt", "x y\n1 2\n").define(named))
                .hasMessageContaining("'x y' may be a header or a row. Say csv: {header: true}");
        assertThatThrownBy(() -> new Folder(path).with("e.txt", "1 2\n2 3\n").define(edges))
                .hasMessageContaining("has no column 'a'")
                .hasMessageContaining("csv: {columns: [...]}");
    }

    @Test
    void refusesAGzippedFileThatEndsEarly() throws Exception {
        Folder folder = new Folder(path).withGzipped("e.txt.gz", "1 2\n".repeat(50_000));
        byte[] bytes = Files.readAllBytes(path.resolve("e.txt.gz"));
        folder.with("e.txt.gz", Arrays.copyOf(bytes, bytes.length - 20));

        assertThatThrownBy(() -> Folder.edges(GraphInput.open(folder.file("e.txt.gz"))))
                .isInstanceOf(BadDataException.class)
                .hasMessageContaining("e.txt.gz: ");
    }

    private List<Map<String, Object>> read(String text, String definition) {
        return Folder.properties(new Folder(path).with("p.csv", text).define(definition), "P");
    }
}
