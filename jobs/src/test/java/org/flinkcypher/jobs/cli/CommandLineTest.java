package org.flinkcypher.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flinkcypher.jobs.terminal.Console;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static final String PAYMENTS = "examples/payments/graph.yaml";
    private static final String COUNT = "MATCH ()-[p:PAID]->() RETURN count(p) AS n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-02T09:10:00Z", "2026-03-02 09:10", "2026-03-02T10:10+01:00", "1772442600000"})
    void asOfTakesTheUsualSpellings(String time) {
        assertThat(Invocation.of("query", "--graph", PAYMENTS, "--as-of", time, "--format", "csv", COUNT)
                        .lines())
                .containsExactly("n", "3");
    }

    @Test
    void parametersAreJsonOrElseText() {
        Invocation run = Invocation.of(
                "query",
                "--graph=" + PAYMENTS,
                "--format=jsonl",
                "--param=a=1",
                "--param=b=007",
                "--param=c={\"k\":[1.5,null]}",
                "--param=d=2026-03-02",
                "--param=e=",
                "--param=f=x=1 2",
                "--param=g=null",
                "--param=unused=1",
                "RETURN [$a, $b, $c, $d, $e, $f, $g] AS v");

        assertThat(run.lines())
                .containsExactly("{\"v\":[1,\"007\",{\"k\":[1.5,null]},\"2026-03-02\",\"\",\"x=1 2\",null]}");
    }

    @Test
    void isoTextMeansTheSameAsAParameterAndInBindings() throws IOException {
        Files.writeString(
                folder.resolve("events.csv"), "id,day,at,text\n1,2031-03-04,2031-03-04T00:30:00Z,2031-03-04\n");
        Path graph = Files.writeString(
                folder.resolve("graph.yaml"),
                "nodes: [{label: E, source: events.csv, key: id, types: {text: string}}]");
        Path bindings = Files.writeString(folder.resolve("sets.jsonl"), """
                {"day": "2031-03-04", "days": ["x", "2031-03-04"], "span": "PT1H", "range": {"to": "2031-03-05T00:00"}}
                """);
        String query = """
                MATCH (e:E {day: $day})
                RETURN [e.day IN $days, e.text = $day, e.day <> $day, e.at > $day, $range.to > e.at, e.at < $day + duration('PT1H'),
                        (e.at + $span).hour, e.at = $span, e.at < $span, $day + ''] AS v""";
        String row = "{\"v\":[true,true,false,true,true,true,1,false,null,\"2031-03-04\"]}";
        assertThat(Invocation.of(
                                "query",
                                "--graph",
                                graph,
                                "--format=jsonl",
                                "--param=day=2031-03-04",
                                "--param=days=[\"x\",\"2031-03-04\"]",
                                "--param=span=PT1H",
                                "--param=range={\"to\":\"2031-03-05T00:00\"}",
                                query)
                        .lines())
                .containsExactly(row);
        assertThat(Invocation.of("query", "--graph", graph, "--format=jsonl", "--bindings", bindings, query)
                        .lines())
                .singleElement()
                .asString()
                .contains("\"row\":" + row);
    }

    @Test
    void watchAnswersForNowWhereNothingHasATime() throws IOException {
        Path log = Files.writeString(
                folder.resolve("log.jsonl"), "{\"type\":\"node\",\"id\":\"a\",\"properties\":{\"born\":2000}}\n");
        assertThat(Invocation.of(
                                "watch",
                                "--graph",
                                log,
                                "--format=jsonl",
                                "MATCH (n) RETURN sign(date().year - n.born) AS age")
                        .lines())
                .singleElement()
                .asString()
                .matches("\\{\"time\":\\d+,\"diff\":1,\"row\":\\{\"age\":1}}");
    }

    @Test
    void watchMarksCompleteSnapshotsAfterTheirRows() {
        Invocation run =
                Invocation.of("watch", "--graph", PAYMENTS, "--every", "1h", "--format", "jsonl", "--marks", COUNT);

        assertThat(run.lines())
                .startsWith("{\"time\":null,\"diff\":1,\"row\":{\"n\":0}}")
                .containsSubsequence(
                        "{\"time\":1772445600000,\"diff\":1,\"row\":{\"n\":5}}",
                        "{\"time\":1772445600000,\"complete\":true}");
    }

    @Test
    void queriesOnStandardOutputCarryTheirNames() throws IOException {
        Path one = Files.writeString(folder.resolve("one.cypher"), "\uFEFFRETURN 1 AS n;\r\n");
        Path two = Files.writeString(folder.resolve("two.cypher"), COUNT);

        assertThat(Invocation.of("query", "--graph", PAYMENTS, "--format", "jsonl", "-f", one, "-f", two)
                        .lines())
                .containsExactly("{\"query\":\"one\",\"row\":{\"n\":1}}", "{\"query\":\"two\",\"row\":{\"n\":5}}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "watch | --every=soon | such as 100ms",
                "watch | --every=0 | such as 100ms",
                "watch | --marks | --format jsonl",
                "watch | --resume=examples | no checkpoint or savepoint in examples",
                "query | --as-of=Tuesday | ISO 8601",
                "query | --param=limit | NAME=VALUE",
                "query | --parallelism=0 | from 1",
                "query | --format=xml | JSONL",
                "query | --fromat=csv | --fromat",
                "query | RETURN | single quotes",
                "query | --out=pom.xml | Cannot write to pom.xml",
                "query | -Dparallelism.default=many | parallelism.default",
                "query | --file=missing.cypher | either a query in quotes or -f",
            })
    void wrongCallsSayWhatIsWrong(String verb, String option, String message) {
        assertThat(Invocation.of(verb, "--graph", PAYMENTS, COUNT, option).failure(2))
                .contains(message);
    }

    @Test
    void queryFilesThatCannotBeReadAreNamed() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide.cypher"), "RETURN 1", UTF_16);

        assertThat(Invocation.of("explain", "--graph", PAYMENTS, "-f", wide).failure(2))
                .contains("wide.cypher is not UTF-8");
        assertThat(Invocation.of("explain", "--graph", PAYMENTS, "-f", "missing.cypher")
                        .failure(2))
                .contains("no query file missing.cypher");
    }

    @Test
    void aWrongQueryShowsItsPlaceWithoutEscapes() {
        assertThat(Invocation.of("query", "--graph", PAYMENTS, "RETURN '\033[2J', nobody")
                        .failure(2))
                .contains("nobody", "^")
                .doesNotContain("\033");
    }

    @Test
    void anErrorInsideTheJobNamesItsPlaceAndRow() {
        String message = Invocation.of("query", "--graph", PAYMENTS, "MATCH (a:Account) RETURN 1 / (a.id - 3)")
                .failure(1);

        assertThat(message.lines())
                .containsExactly(
                        "error: query, line 1, column 28: Division by zero: 1 / 0 [DIVISION_BY_ZERO]",
                        "  MATCH (a:Account) RETURN 1 / (a.id - 3)",
                        "                             ^",
                        "  In the row of node Account 3, a.id = 3");
    }

    @Test
    void aClosedPipeEndsQuietly() {
        OutputStream closed = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("Broken pipe");
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();

        int status = Main.run(
                new Console(InputStream.nullInputStream(), closed, err, false), "watch", "--graph", PAYMENTS, COUNT);

        assertThat(status).isZero();
        assertThat(err.size()).isZero();
    }

    @Test
    void explainWritesTextOrMermaid() {
        assertThat(Invocation.of("explain", "--graph", PAYMENTS, "--watch", "-f", "examples/payments/totals.cypher")
                        .lines())
                .anyMatch(line -> line.contains("Expand") && line.contains("outer"));
        assertThat(Invocation.of("explain", "--graph", PAYMENTS, "--mermaid", COUNT)
                        .lines())
                .first()
                .asString()
                .startsWith("flowchart");
    }

    @Test
    void helpHasExamplesAndCompletionKnowsTheOptions() {
        assertThat(Invocation.of("watch", "--help").lines()).contains("Examples:");
        assertThat(Invocation.of("completion").out()).contains("--checkpoint-every", "jsonl");
        assertThat(Invocation.of().failure(2)).contains("Usage:");
    }
}
