package org.flinkcypher.jobs.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.source.Folder;
import org.jline.reader.EOFError;
import org.jline.reader.Parser.ParseContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
    private static Invocation shell(String input) {
        return Invocation.withInput(
                input, "shell", "--graph", "examples/payments/graph.yaml", "--format", "jsonl", "--param", "id=2");
    }

    @Test
    void semicolonsEndStatementsOutsideStringsNamesAndComments() {
        Invocation run = shell("""
                \uFEFF// it's a comment; really
                RETURN 'a;\\'' AS `b;`; RETURN "//" /* ; */ AS c;;\r
                /* two
                   lines; */ RETURN 'x
                y' AS d // ;
                ;
                RETURN 4 AS e""");

        assertThat(run.lines()).containsExactly("{\"b;\":\"a;'\"}", "{\"c\":\"//\"}", "{\"d\":\"x\\ny\"}", "{\"e\":4}");
    }

    @Test
    void parametersAreCypherExpressions() {
        Invocation run = shell("""
                :param next => $id + 1
                :param day => date('2026-03-02');
                MATCH (a:Account {id: $next}) RETURN a.name AS name, $day.month AS month;
                :param
                :exit
                RETURN 1;
                """);

        assertThat(run.lines())
                .containsExactly("{\"name\":\"farm\",\"month\":3}", "day => 2026-03-02", "id => 2", "next => 3");
    }

    @Test
    void pipedInputStopsAtTheFirstFailure() {
        Invocation wrong = shell("RETURN 1 AS n; RETURN nobody; RETURN 3 AS n;");

        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.out()).isEqualTo("{\"n\":1}\n");
        assertThat(shell("MATCH (a:Account) RETURN 1 / (a.id - 3);").failure(1)).containsIgnoringCase("zero");
        assertThat(shell(":frobnicate").failure(2)).contains(":help");
    }

    @Test
    void explainsProfilesAndDescribes() {
        String query = "MATCH (a:Account)-[:PAID]->(b) RETURN count(DISTINCT b) AS n;";
        Invocation profile = shell("profile " + query);

        assertThat(shell("EXPLAIN " + query).out()).contains("PAID").doesNotContain("{\"n\"");
        assertThat(profile.lines()).containsExactly("{\"n\":4}");
        assertThat(profile.err()).contains("PAID", "rows", "ms");
        assertThat(shell(":schema").out()).contains("(:Account) 4", "amount: integer");
    }

    @Test
    void completionFollowsWhatStandsBeforeTheWord() {
        Vocabulary names = new Vocabulary(Set.of("Person"), Set.of("KNOWS"), Set.of("first name"));
        SchemaCompleter completer = new SchemaCompleter(() -> names, () -> Set.of("me"));

        assertThat(completer.namesAfter("MATCH (a)-[r]->(b:")).containsExactly("Person");
        assertThat(completer.namesAfter("MATCH (a:Person)-[:LIKES|")).containsExactly("KNOWS");
        assertThat(List.of("RETURN a.", "MATCH (a {x: f(1), "))
                .allMatch(text -> completer.namesAfter(text).equals(List.of("`first name`")));
        assertThat(completer.namesAfter("MATCH (a {x: $")).containsExactly("me");
        assertThat(completer.namesAfter(":")).contains("schema");
        assertThat(completer.namesAfter("MATCH (a) ")).contains("RETURN");
    }

    @Test
    void enterEndsOnlyWholeStatements() {
        LineParser parser = new LineParser();

        assertThatThrownBy(() -> parser.parse("RETURN ';", 9, ParseContext.ACCEPT_LINE))
                .isInstanceOf(EOFError.class);
        assertThat(parser.parse(":schema", 7, ParseContext.ACCEPT_LINE).word()).isEqualTo("schema");
    }

    @Test
    void theShellAndSchemaSetBadRecordsAsideOnce(@TempDir Path path) throws IOException {
        String graph = new Folder(path)
                .with("a.csv", "id,n\n1,2\n2,lots\n")
                .with("g.yaml", "nodes: {label: A, source: a.csv, key: id, types: {n: integer}}")
                .file("g.yaml");
        Invocation shell = Invocation.withInput(
                "MATCH (a) RETURN sum(a.n) AS n;\n:schema",
                "shell",
                "--graph",
                graph,
                "--format",
                "jsonl",
                "--dead-letters",
                path.resolve("shell"));
        assertThat(shell.lines()).contains("{\"n\":2}", "  (:A) 1");
        assertThat(shell.err().lines()).containsExactly("warning: Records set aside as dead letters: 1");
        assertThat(Invocation.of("schema", "--graph", graph, "--dead-letters", path.resolve("schema"))
                        .lines())
                .contains("  (:A) 1");
        for (String verb : List.of("shell", "schema")) {
            try (Stream<Path> files = Files.list(path.resolve(verb))) {
                assertThat(Files.readAllLines(files.collect(MoreCollectors.onlyElement())))
                        .singleElement()
                        .asString()
                        .contains("a.csv, line 3", "'lots' is not of the type integer");
            }
        }
        assertThat(Invocation.of("schema", "--graph", graph).failure(1)).contains("'lots'");
    }
}
