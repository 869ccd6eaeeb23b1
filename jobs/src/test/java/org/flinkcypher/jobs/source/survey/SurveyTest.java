package org.flinkcypher.jobs.source.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurveyTest {
    @TempDir
    Path path;

    @Test
    void draftsKeysForeignKeysAndEndpoints() {
        Folder folder = new Folder(path)
                .with("customers.csv", "Customer ID;Name\nc1;Ada\nc2;\n")
                .with("orders.csv", "Our orders\n\nid,customer_id,placed\n1,c1,2024-02-01\n2,c9,2024-02-02\n")
                .with("my: payments.csv", "payer,payee,amount\nc1,c2,2.5\n")
                .with("customer_knows_customer.csv", "Customer.id|Customer.id\nc1|c2\n")
                .with("sheet.xlsx", "PK");

        assertThat(Draft.of(folder.file(""), null)).contains("# Left out: ", "sheet.xlsx");
        assertThat(census(folder)).isEqualTo("""
                Nodes: 4
                  (:Customer) 2
                    Customer ID: string
                    Name: string, on 1
                  (:Order) 2
                    id: integer
                    customer_id: string
                    placed: date

                Relationships: 3
                  (:Customer)-[:KNOWS]->(:Customer) 1
                  (:Customer)-[:MY_PAYMENTS]->(:Customer) 1
                    amount: float
                  (:Order)-[:HAS_CUSTOMER]->(:Customer) 1, and 1 more lacks an endpoint
                """);
    }

    @Test
    void draftsChangesEdgeListsAndElementLogs() {
        Folder folder = new Folder(path)
                .with("follows.csv", "src,dst\n1,2\n2,3\n")
                .with("follows_changes.csv", "time,op,src,dst\n5,delete,2,3\n")
                .with("roads.txt", "# roads, of a town\n1 4\n4 5\n")
                .with("export.jsonl", "{\"type\":\"node\",\"id\":1,\"labels\":[\"X\"],\"properties\":{\"a\":[1]}}\n");

        assertThat(census(folder)).isEqualTo("""
                Nodes: 5
                  (:Node) 4, implied by relationships
                    id: integer
                  (:X) 1
                    a: list

                Relationships: 3
                  (:Node)-[:FOLLOWS]->(:Node) 1
                    time: always empty
                  (:Node)-[:ROADS]->(:Node) 2
                """);
    }

    @Test
    void refusesAFolderWithoutTables() {
        assertThatThrownBy(() -> Draft.of(path.toString(), null))
                .isInstanceOf(DefinitionException.class)
                .hasMessageEndingWith("The folder holds no table that can be read.");
    }

    private static String census(Folder folder) {
        return String.join(
                        "\n",
                        Census.of(folder.define(Draft.of(folder.file(""), null)).graph(), List.of(), JobOptions.LATEST))
                + "\n";
    }

    @Test
    void aDraftsPathsWorkWhereItIsSaved() throws IOException {
        Folder folder = new Folder(path).with("shop/my data/store.csv", "id\n1\n");
        String data = folder.file("shop/my data");
        folder.with("elsewhere/printed.yaml", Invocation.of("init", data).out());
        Invocation.of("init", data, "--out", folder.file("shop/conf/graph.yaml"))
                .lines();
        assertThat(Invocation.of("init", data, "--out", folder.file("shop/conf/graph.yaml"))
                        .failure(2))
                .contains("exists already");
        assertThat(Invocation.of("schema", "--graph", folder.file("elsewhere/printed.yaml"))
                        .lines())
                .contains("  (:Store) 1");

        Files.move(path.resolve("shop"), path.resolve("moved"));
        assertThat(Invocation.of("schema", "--graph", folder.file("moved/conf/graph.yaml"))
                        .lines())
                .contains("  (:Store) 1");
    }
}
