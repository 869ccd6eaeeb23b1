package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.flinkcypher.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command line shows and says of a query that fails on some row. */
class FailingQueryTest {
    private static final String PRICE = "MATCH (a:A)\nRETURN a.id AS id, a.cents / a.units AS price";
    private static final String BREAKS_AT_2000 = "1,700,7,1000\n2,300,0,2000\n3,50,5,3000\n";
    private static final String MENDED_AT_4000 = BREAKS_AT_2000 + "2,300,3,4000\n";

    @TempDir
    Path folder;

    private Invocation run(String rows, String price, String call, Object... more) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "id,cents,units,t\n" + rows);
        Files.writeString(folder.resolve("g.yaml"), "nodes: [{label: A, source: a.csv, key: id, time: t}]");
        Files.writeString(folder.resolve("price.cypher"), price);
        Files.writeString(folder.resolve("total.cypher"), "MATCH (a:A) RETURN sum(a.cents) AS cents");
        List<Object> arguments = new ArrayList<>(List.of(call.split(" ")));
        arguments.addAll(List.of("--graph", folder.resolve("g.yaml"), "-p", 3, "--format", "jsonl"));
        arguments.addAll(List.of(more));
        arguments.addAll(List.of("-f", folder.resolve("price.cypher"), folder.resolve("total.cypher")));
        return Invocation.of(arguments.toArray());
    }

    private static List<String> of(String query, Invocation run) {
        String tag = "\"query\":\"" + query + "\",";
        return run.out()
                .lines()
                .filter(line -> line.contains(tag))
                .map(line -> line.replace(tag, ""))
                .toList();
    }

    private List<String> written(String query) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("out").resolve(query))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    private static String change(long time, int diff, int id, int price) {
        return "{\"time\":%d,\"diff\":%d,\"row\":{\"id\":%d,\"price\":%d}}".formatted(time, diff, id, price);
    }

    @Test
    void aWatchCatchesUpWhenTheRowIsMended() throws IOException {
        Invocation run = run(MENDED_AT_4000, PRICE, "watch --marks");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(of("price", run))
                .contains(change(1000, 1, 1, 100), change(4000, 1, 2, 100), change(4000, 1, 3, 10))
                .noneMatch(line -> line.contains("2000") || line.contains("3000"));
        assertThat(of("total", run)).contains("{\"time\":3000,\"diff\":1,\"row\":{\"cents\":1050}}");
        assertThat(run.err())
                .containsOnlyOnce("Division by zero")
                .containsOnlyOnce("price has recovered as of 1970-01-01T00:00:04Z");
    }

    @Test
    void theLastWordNamesARowThatIsStillAtFault() throws IOException {
        Invocation run =
                run(BREAKS_AT_2000 + "4,9,0,3000\n2,300,3,4000\n", PRICE, "watch", "--out", folder.resolve("out"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).endsWith("""
                error: price, line 2, column 28: Division by zero: 9 / 0 [DIVISION_BY_ZERO]
                  RETURN a.id AS id, a.cents / a.units AS price
                                             ^
                  In the row of node A 4, a.cents = 9, a.id = 4, a.units = 0
                """);
        assertThat(written("price")).containsExactly(change(1000, 1, 1, 100));
        assertThat(written("total")).anyMatch(line -> line.contains("1059"));
    }

    @Test
    void alertsWaitForTheRecovery() throws IOException {
        String alerts = PRICE + ", a.cents AS cents";
        assertThat(of("price", run(MENDED_AT_4000, alerts, "watch --alert cents")))
                .map(line -> line.substring(0, 12))
                .containsExactly("{\"time\":1000", "{\"time\":4000", "{\"time\":4000");
    }

    @Test
    void theOtherQueriesStillAnswerOnce() throws IOException {
        Invocation run = run(BREAKS_AT_2000, PRICE, "query");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out().lines()).singleElement().asString().contains("total", "1050");
        assertThat(run.err()).startsWith("error: price, line 2, column 28: Division by zero: 300 / 0");

        run("1,700,7,1000\n", PRICE, "query", "--out", folder.resolve("out")).lines();
        run(BREAKS_AT_2000, PRICE, "query", "--out", folder.resolve("out")).failure(1);
        assertThat(written("price")).containsExactly("{\"id\":1,\"price\":100}");
        assertThat(written("total")).containsExactly("{\"cents\":1050}");
    }

    @Test
    void anOutputIsReconciledOnlyWithATrueAnswer() throws IOException {
        Object[] out = {"--out", folder.resolve("out"), "--checkpoints", folder.resolve("state")};
        run("1,700,7,1000\n", PRICE, "watch", out).lines();

        String broken = "1,700,0,1000\n3,50,5,3000\n";
        run(broken, PRICE, "watch --reconcile", out).failure(1);
        assertThat(written("price")).containsExactly(change(1000, 1, 1, 100));

        run(broken + "1,700,7,5000\n", PRICE, "watch --reconcile", out).lines();
        assertThat(written("price")).containsExactly(change(1000, 1, 1, 100), change(5000, 1, 3, 10));
    }

    @Test
    void aStepThatCannotGoOnHaltsOnlyItsQueries() throws IOException {
        String runaway = "MATCH (a:A) UNWIND range(1, 30) AS i RETURN size(range(1, a.cents * i * 100000) + [1]) AS n";
        Invocation run = run(BREAKS_AT_2000, runaway, "watch");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("error: price, line 1", "stays failed", "[LIMIT_EXCEEDED]");
        assertThat(of("price", run)).isEmpty();
        assertThat(of("total", run)).anyMatch(line -> line.contains("1050"));
    }

    @Test
    void everyCodeIsDocumented() throws IOException {
        assertThat(Files.readString(Path.of("../docs/errors.md")))
                .contains(Stream.of(ErrorCode.values())
                        .map(code -> "| `" + code + "` |")
                        .toList());
    }
}
