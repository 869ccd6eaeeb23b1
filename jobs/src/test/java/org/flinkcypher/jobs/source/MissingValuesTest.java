package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Words for missing values, values that stray into a column, and escapes. */
class MissingValuesTest {
    private static final String TABLE = "nodes: {label: A, source: a.csv, key: id%s}";

    @TempDir
    Path path;

    private GraphInput table(String csv, String settings) {
        return new Folder(path).with("a.csv", csv).define(TABLE.formatted(settings));
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "null", "\\N", "\"NULL\""})
    void aDatabasesNullIsMissingExceptAmongText(String marker) {
        String csv = "id,day,n,ok,name,none,list\n1,2024-03-01,2,true,x,?,1;2\n2,?,?,?,?,?,?\n".replace("?", marker);
        for (String types : List.of("list: list<integer>", "list: list<integer>, day: date, n: integer, ok: boolean")) {
            assertThat(Folder.properties(table(csv, ", types: {" + types + "}"), "A"))
                    .containsExactly(
                            Map.of(
                                    "id",
                                    1L,
                                    "day",
                                    LocalDate.of(2024, 3, 1),
                                    "n",
                                    2L,
                                    "ok",
                                    true,
                                    "name",
                                    "x",
                                    "list",
                                    List.of(1L, 2L)),
                            Map.of("id", 2L, "name", marker.replace("\"", "")));
        }
    }

    @Test
    void aNullForeignKeyAmongIntegersImpliesNoNode() {
        String graph =
                new Folder(path).with("e.csv", "a,b\n1,2\n3,NULL\n4,\\N\n").file("e.csv");
        assertThat(ShellAnswers.of(graph, "MATCH (n) RETURN n.id AS row ORDER BY row"))
                .containsExactly("1", "2");
        graph = new Folder(path).with("words.csv", "source,target\nVOID,NULL\n").file("words.csv");
        assertThat(ShellAnswers.of(graph, "MATCH ()-->(n) RETURN n.id AS row")).containsExactly("'NULL'");
    }

    @Test
    void theFilesOfAFollowedFolderDoNotDecideWhatANullKeyIs() {
        String graph = new Folder(path)
                .with("in/e.csv", "s,d\nAda,Bo\nCy,NULL\n")
                .with(
                        "graph.yaml",
                        "relationships: [{type: R, source: {path: in, follow: true}, from: {label: N, column: s}, to: {label: N, column: d}}]")
                .file("graph.yaml");
        assertThat(ShellAnswers.of(graph, "MATCH ()-->(n) RETURN n.id AS row")).containsExactly("'Bo'");
    }

    @Test
    void theNullSettingNamesOthersForEveryColumn() {
        GraphInput input = table("id,n,name\n1,2.5,x\n2,NA,NULL\n3,-999,NA\n", ", csv: {null: [NA, -999, NULL]}");
        assertThat(Folder.properties(input, "A"))
                .containsExactly(Map.of("id", 1L, "n", 2.5, "name", "x"), Map.of("id", 2L), Map.of("id", 3L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            WHERE a.n > 5 RETURN a.id                    | 'n' is used as a number      | 'n/a' in | line 303
            WHERE a.n IN [1, 2] RETURN a.id              | 'n' is used as a number      | 'n/a' in | line 303
            RETURN max(a.n)                              | 'n' is used as a number      | 'n/a' in | line 303
            RETURN coalesce(a.n, 0) + 1                  | 'n' is used as a number      | 'n/a' in | line 303
            WITH a.n AS n RETURN n ORDER BY n            | 'n' is used as a number      | 'n/a' in | line 303
            WHERE a.day < date('2025-01-01') RETURN a.id | 'day' is used as a date      | 'soon' in | line 2
            """)
    void aStrayValueIsNamedWhereItsColumnIsNotUsedAsText(String rest, String use, String value, String line) {
        Invocation run = ShellAnswers.run(strays(""), "MATCH (a:A) " + rest);
        assertThat(run.err().lines()).singleElement().asString().contains(use, value, "a.csv, " + line);
    }

    @Test
    void textThatIsUsedAsTextOrDeclaredSoDrawsNoWarning() {
        assertThat(ShellAnswers.run(
                                strays(""),
                                "MATCH (a:A) WHERE a.n <> 'n/a' RETURN a.n + '!', toInteger(a.n) + 1, count(a.n), max(a.name)")
                        .err())
                .isEmpty();
        assertThat(ShellAnswers.run(strays(", types: {n: string}"), "MATCH (a:A) RETURN max(a.n)")
                        .err())
                .isEmpty();
        assertThat(Invocation.of("explain", "--graph", strays(""), "MATCH (a:A) RETURN max(a.n)")
                        .err())
                .contains("'n/a'");
    }

    private String strays(String settings) {
        table("id,n,day,name\n1,1,soon,7\n" + "2,10,2024-03-01,x\n".repeat(300) + "3,n/a,,y\n", settings);
        return new Folder(path).file("graph.yaml");
    }

    @Test
    void backslashesEscapeWhereTheSettingSaysSo() {
        String csv = """
                id,"a \\"b\\"",n
                1,"say \\"hi\\", twice",\\N
                2,"C:\\\\",1
                3,\\"5\\" by 2\\, or so,2
                4,"two\\
                lines in C:\\tmp, ""doubled\"\"",3
                """;
        GraphInput input = table(csv, ", csv: {escape: backslash}");
        assertThat(Folder.column(input, "A", "a \"b\""))
                .containsExactly(
                        "say \"hi\", twice", "C:\\", "\"5\" by 2, or so", "two\nlines in C:\\tmp, \"doubled\"");
        assertThat(Folder.column(input, "A", "n")).containsExactly(null, 1L, 2L, 3L);
        assertThatThrownBy(() -> Folder.column(table("id,t\n1,x\n2,\"say \\\"hi\\\"\"\n", ""), "A", "t"))
                .hasMessageContainingAll("a.csv, line", "csv: {escape: backslash}");
        assertThat(Folder.column(table("id,t\n1,\"C:\\\"\n", ""), "A", "t")).containsExactly("C:\\");
    }
}
