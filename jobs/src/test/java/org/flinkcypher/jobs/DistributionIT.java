package org.flinkcypher.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked elsewhere and started through a link, and the jars that the build makes. */
class DistributionIT {
    private static final String VERSION = System.getProperty("project.version");

    @TempDir
    static Path elsewhere;

    @BeforeAll
    static void unpack() throws Exception {
        Path archive = Path.of("target", "flink-cypher-" + VERSION + ".tar.gz").toAbsolutePath();
        Script unpacked = Script.run(elsewhere, Map.of("ARCHIVE", archive.toString()), """
                set -e
                mkdir 'my programs' links tmp
                tar -xzf "$ARCHIVE" -C 'my programs' --strip-components 1
                ln -s '../my programs/bin/flink-cypher' links/flink-cypher
                cp -r 'my programs/examples/payments' .
                """);
        assertThat(unpacked).isEqualTo(new Script(0, ""));
    }

    private static Script run(String javaOptions, String script) throws IOException, InterruptedException {
        return Script.run(
                elsewhere, Map.of("LC_ALL", "C", "FLINK_CYPHER_OPTS", "-Djava.io.tmpdir=tmp " + javaOptions), script);
    }

    @Test
    void answersInUtf8AndLeavesNoTemporaryFiles() throws Exception {
        Script run = run("", """
                links/flink-cypher watch --graph payments/graph.yaml --format csv --state rocksdb \\
                    'MATCH (a:Account {id: 4}) RETURN a.name + " é東" AS name'
                """);

        assertThat(run).isEqualTo(new Script(0, "time,diff,name\n,1,cafe é東\n"));
        assertThat(elsewhere.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() throws Exception {
        String query = "links/flink-cypher query --graph payments/graph.yaml --format csv "
                + "'UNWIND range(1, 300000) AS n RETURN n' ";

        assertThat(run("", query + "| head -1")).isEqualTo(new Script(0, "n\n"));
        if (Files.exists(Path.of("/dev/full"))) {
            Script full = run("", query + "> /dev/full");
            assertThat(full.status()).isEqualTo(1);
            assertThat(full.output())
                    .startsWith("error: A disk is full (No space left on device).")
                    .contains("standard output")
                    .hasLineCount(1);
        }
    }

    @Test
    void runningOutOfMemoryGetsAPlainMessage() throws Exception {
        Script run = run("-Xmx96m", """
                links/flink-cypher query --graph payments/graph.yaml --parallelism 1 \\
                    'UNWIND range(1, 10000) AS a UNWIND range(1, 10000) AS b RETURN count(DISTINCT a + "-" + b)'
                """);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.output()).contains("memory", "-Xmx").doesNotContain("\tat ");
    }

    @Test
    void theJobJarLeavesFlinkToTheCluster() throws IOException {
        assertThat(entries("target/flink-cypher-job.jar"))
                .contains("org/flinkcypher/jobs/cli/Main.class", "org/flinkcypher/api/CypherJob.class")
                .noneMatch(name -> name.matches("org/(slf4j|rocksdb|apache/flink/(runtime|core|client))/.*\\.class"));
    }

    @Test
    void theLibrariesComeWithSourcesAndJavadoc() throws IOException {
        assertThat(entries("../flink-cypher/target/flink-cypher-" + VERSION + "-sources.jar"))
                .contains("org/flinkcypher/api/CypherJob.java");
        assertThat(entries("../flink-cypher/target/flink-cypher-" + VERSION + "-javadoc.jar"))
                .contains("org/flinkcypher/api/CypherJob.html");
        assertThat(entries("../state-csr/target/state-csr-" + VERSION + "-javadoc.jar"))
                .contains("org/flinkcypher/state/csr/Csr.html");
    }

    private static List<String> entries(String jar) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            return file.stream().map(ZipEntry::getName).toList();
        }
    }
}
