package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shell gives the answers that Neo4j gave, from a graph's sources and from a snapshot folder. */
class ShellCasesTest {
    @TempDir
    Path scratch;

    static List<Path> caseFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../flink-cypher/src/test/resources/cases"))) {
            return files.filter(file -> file.toString().endsWith(".case.json"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("caseFiles")
    void recordedCases(Path file) throws IOException {
        Cases cases = Cases.read(file);
        Path sources = file.resolveSibling(cases.graph());
        List<Long> times = cases.times();
        long middle = times.get(times.size() / 2);
        Path snapshot = scratch.resolve("snapshot");
        assertThat(Invocation.of("snapshot", "--graph", sources, "--as-of", middle, "--out", snapshot)
                        .lines())
                .isEmpty();

        check(cases, sources, times.get(times.size() - 1));
        check(cases, sources, middle);
        check(cases, snapshot, middle);
    }

    @ParameterizedTest
    @ValueSource(strings = {"interactive.case.json", "lookups.case.json"})
    void ldbc(String name) throws IOException {
        assumeTrue(Files.isDirectory(LdbcBindingsTest.LDBC), LdbcBindingsTest.ABSENT);
        recordedCases(LdbcBindingsTest.LDBC.resolve(name));
    }

    private static void check(Cases cases, Path graph, long time) {
        List<List<JsonNode>> answers = Cases.askShell(cases.queries(), graph, time);
        for (int i = 0; i < cases.queries().size(); i++) {
            Cases.Question question = cases.queries().get(i);
            assertThat(question.comparable(answers.get(i)))
                    .as("%s on %s as of %d", question.name(), graph, time)
                    .isEqualTo(question.comparable(question.rowsAt(time)));
        }
    }
}
