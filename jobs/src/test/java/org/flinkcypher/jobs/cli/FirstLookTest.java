package org.flinkcypher.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstLookTest {
    @TempDir
    Path path;

    @Test
    void initDraftsWhatSchemaShows() {
        Folder folder = new Folder(path)
                .with("people.csv", "id,\u001b[2Jname\n1,Ada\n")
                .with("knows.csv", "from,to\n1,1\n1,2\n");
        folder.with("graph.yaml", String.join("\n", Invocation.of("init", path).lines()));

        assertThat(Invocation.of("schema", "--graph", folder.file("graph.yaml")).lines())
                .containsExactly(
                        "Nodes: 1",
                        "  (:Person) 1",
                        "    id: integer",
                        "    \\u001b[2Jname: string",
                        "",
                        "Relationships: 1",
                        "  (:Person)-[:KNOWS]->(:Person) 1, and 1 more lacks an endpoint");
    }

    @Test
    void aQueryIsWarnedOfWhatTheFilesCannotHold() {
        Folder folder = new Folder(path)
                .with("p.csv", "id,zip\n1,01067\n")
                .with("graph.yaml", "nodes: [{label: Person, source: p.csv, key: id}]");

        assertThat(Invocation.of(
                                "explain",
                                "--graph",
                                folder.file("graph.yaml"),
                                "MATCH (p:Person {zip: 1067}) RETURN p.zipp")
                        .err())
                .contains("'zip' holds text but is compared with a number", "Did you mean 'zip'?");
    }
}
