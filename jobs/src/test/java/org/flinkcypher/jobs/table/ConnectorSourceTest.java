package org.flinkcypher.jobs.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.formats.json.debezium.DebeziumJsonFormatFactory;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorSourceTest {
    /** A foreign key over its node table's source, whose format brings updates and deletes. */
    private static final String STAFF = """
        nodes:
          - label: Person
            key: id
            time: since
            source: &staff
              table: it's `staff`
              options: {connector: filesystem, path: "%s", format: debezium-json}
              columns: {id: INT, boss: INT, pay: "DECIMAL(9, 2)", since: BIGINT}
        relationships:
          - type: REPORTS_TO
            source: *staff
            from: {label: Person, column: id}
            to: {label: Person, column: boss}
            key: id
            time: since
        """;

    @TempDir
    Path folder;

    private Path define(String yaml) throws IOException {
        Path changes = Files.writeString(folder.resolve("staff.json"), """
            {"op":"c","after":{"id":1,"pay":10.5,"since":1000}}
            {"op":"c","after":{"id":2,"boss":1,"pay":1,"since":1000}}
            {"op":"c","after":{"id":3,"boss":1,"pay":2,"since":2000}}
            {"op":"c","after":{"id":4,"boss":1,"pay":4,"since":2000}}
            {"op":"u","before":{"id":3,"boss":1,"pay":2,"since":2000},"after":{"id":3,"boss":2,"pay":2.25,"since":3000}}
            {"op":"d","before":{"id":4,"boss":1,"pay":4,"since":2000}}
            {"op":"c","after":{"id":4,"boss":2,"pay":8,"since":4000}}
            """);
        return Files.writeString(folder.resolve("graph.yaml"), yaml.formatted(changes.toUri()));
    }

    private static Invocation run(String verb, Path graph, Object... options) {
        return Invocation.of(ObjectArrays.concat(
                new Object[] {
                    verb,
                    "--graph",
                    graph,
                    "--format",
                    "csv",
                    "-p",
                    2,
                    "MATCH (p)-[:REPORTS_TO]->(b) RETURN b.id AS boss, sum(p.pay) AS pay"
                },
                options,
                Object.class));
    }

    @Test
    void aChangelogFeedsTwoTablesInTheOrderOfItsTimes() throws IOException {
        assertThat(run("watch", define(STAFF)).lines())
                .containsExactlyInAnyOrder(
                        "time,diff,boss,pay",
                        "1000,1,1,1.00",
                        "2000,-1,1,1.00",
                        "2000,1,1,3.00",
                        "3000,-1,1,3.00",
                        "3000,1,1,1.00",
                        "3000,1,2,2.25",
                        "4000,-1,2,2.25",
                        "4000,1,2,10.25");
    }

    @Test
    void withoutATimeTheLastChangeCounts() throws IOException {
        assertThat(run("query", define(STAFF.replace("time: since", ""))).lines())
                .containsExactlyInAnyOrder("boss,pay", "1,1.00", "2,10.25");
    }

    @Test
    void aFormatIsFoundInAFolderOfJars() throws IOException {
        Path graph = define(STAFF.replace("debezium-json", "own-json"));
        assertThat(run("query", graph, "--jar", folder).failure(2))
                .contains("neither a jar nor a folder that holds one");

        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("own.jar")))) {
            jar.putNextEntry(new JarEntry("META-INF/services/org.apache.flink.table.factories.Factory"));
            jar.write(OwnFormat.class.getName().getBytes(StandardCharsets.UTF_8));
        }
        assertThat(run("query", graph, "--jar", folder).lines())
                .containsExactlyInAnyOrder("boss,pay", "1,1.00", "2,10.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        connector: filesystem | connector: lakeside                         | Name its jar with --jar
        connector: filesystem | conector: filesystem                        | line 7: The option 'connector' is missing
        format: debezium-json | format: json, url: 'db://me:hunter2@here'   | Unsupported options: url
        format: debezium-json | format: 'json?password=hunter2'             | identifier '***'
        boss: INT             | boss: INTT                                  | INTT
        boss: INT             | chief: INT                                  | has no column 'boss'
        column: boss}         | column: boss}\\n    ignore: nothing        | has no column 'nothing'
        """)
    void aWrongSourceIsRefused(String right, String wrong, String message) throws IOException {
        Invocation refused = run("query", define(STAFF.replace(right, wrong.replace("\\n", "\n"))));
        assertThat(refused.failure(2)).contains(message).doesNotContain("hunter2");
    }

    @Test
    void aTableWithoutAKeyOrAnEndIsRefused() throws IOException {
        assertThat(run("watch", define(STAFF.replaceFirst("(?s)(.*)key: id", "$1key: none")))
                        .err())
                .contains("Person-REPORTS_TO->Person needs a key");
        assertThat(run("query", define(STAFF.replaceFirst("connector: .*}", "connector: datagen}")))
                        .err())
                .contains("does not end");
    }

    /** Only the jar names it. */
    public static final class OwnFormat extends DebeziumJsonFormatFactory {
        @Override
        public String factoryIdentifier() {
            return "own-json";
        }
    }
}
