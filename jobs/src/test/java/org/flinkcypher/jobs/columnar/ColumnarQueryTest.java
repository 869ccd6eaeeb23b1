package org.flinkcypher.jobs.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnarQueryTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"parquet, COMPRESSION gzip", "arrow, ZSTD"})
    void aGraphOfSuchFilesAnswersQueriesAndItsAnswerIsSuchAFile(String format, String option) throws Exception {
        Path graph = Files.writeString(folder.resolve("graph.yaml"), """
                nodes:
                  - {label: Person, source: people.FORMAT, key: id}
                relationships:
                  - {type: KNOWS, source: knows.FORMAT, from: {label: Person, column: a}, to: {label: Person, column: b}, time: since}
                """.replace("FORMAT", format));
        String query = "MATCH (a)-[k:KNOWS]->(b) RETURN a.born AS born, b.id AS id";
        Path out = folder.resolve("out");
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.write(
                    folder.resolve("people." + format),
                    option,
                    "FROM (VALUES (1, DATE '1815-12-10'), (2, DATE '1914-01-01')) t(id, born)");
            duckDb.write(
                    folder.resolve("knows." + format),
                    option,
                    "FROM (VALUES (1, 2, TIMESTAMP '2020-01-01'), (2, 1, TIMESTAMP '2021-01-01')) t(a, b, since)");
            Invocation.of(
                            "query",
                            "--graph",
                            graph,
                            "--as-of",
                            "2020-06-01T00:00Z",
                            "--format",
                            format,
                            "--out",
                            out,
                            query)
                    .lines();
            try (Stream<Path> files = Files.walk(out)) {
                duckDb.load("answer", files.filter(Files::isRegularFile).collect(MoreCollectors.onlyElement()));
            }
            assertThat(duckDb.strings("SELECT concat_ws(' ', typeof(born), born, typeof(id), id) FROM answer"))
                    .containsExactly("DATE 1815-12-10 BIGINT 2");
        }
    }
}
