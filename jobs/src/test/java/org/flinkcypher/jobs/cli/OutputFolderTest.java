package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
    private static final String PAYMENTS = "examples/payments/graph.yaml";

    @TempDir
    Path folder;

    private Invocation query(String format, String cypher) {
        return Invocation.of("query", "--graph", PAYMENTS, "-p", 3, "--format", format, "--out", folder, cypher);
    }

    /** Of all files, hidden ones too, in the order of their names. */
    private List<String> lines() throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("query"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    @Test
    void anOrderedResultIsInOrderByFileName() throws IOException {
        assertThat(query("jsonl", "UNWIND range(1, 20000) AS n RETURN n ORDER BY n DESC")
                        .lines())
                .isEmpty();

        assertThat(lines())
                .isEqualTo(IntStream.range(0, 20000)
                        .mapToObj(i -> "{\"n\":" + (20000 - i) + "}")
                        .toList());
    }

    @Test
    void aResultReplacesTheLastOnlyIfItSucceeds() throws IOException {
        assertThat(query("jsonl", "MATCH (a:Account) RETURN a.id AS id").status())
                .isZero();
        Files.writeString(folder.resolve("query/notes.txt"), "mine");

        query("jsonl", "MATCH (a:Account) RETURN 1 / (a.id - 3) AS id").failure(1);
        assertThat(lines()).containsExactlyInAnyOrder("mine", "{\"id\":1}", "{\"id\":2}", "{\"id\":3}", "{\"id\":4}");

        assertThat(query("csv", "MATCH (a:Account {id: 9}) RETURN a.name AS name")
                        .status())
                .isZero();
        assertThat(lines()).containsExactly("mine", "name");
    }

    @Test
    void aJobWithCheckpointsLeavesEarlierResultsAlone(@TempDir Path state) throws IOException {
        Object[] watch = {
            "watch", "--graph", PAYMENTS, "--format=csv", "--out", folder, "--checkpoints", state, "RETURN 1 AS n"
        };
        assertThat(Invocation.of(watch).status()).isZero();

        assertThat(Invocation.of(watch).failure(2)).contains("results of an earlier run", "--resume");
        assertThat(lines()).containsExactly("time,diff,n", ",1,1");
    }
}
