package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An endpoint that may be in any of several node tables. */
class EndpointChoiceTest {
    private static final String MEMBERS =
            "MATCH (m)-[:MEMBER_OF]->(g) RETURN m.name + '>' + g.name AS row ORDER BY row";

    @TempDir
    Path path;

    private String graph(String groups, String members, String from, String more) {
        return new Folder(path)
                .with("users.csv", "id,name\n1,ada\n2,noor\n")
                .with("groups.csv", "id,name\n" + groups)
                .with("members.csv", members)
                .with("g.yaml", """
                        nodes:
                          - {label: [User, Principal], source: users.csv, key: id, types: {id: integer}}
                          - {label: [Group, Principal], source: groups.csv, key: id}
                        relationships:
                          - {type: MEMBER_OF, source: members.csv, to: {label: Group, column: of}, from: {column: member, %s}%s}
                        """.formatted(from, more))
                .file("g.yaml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"label: [User, Group]", "label: Principal"})
    void distinctKeysTellTheTable(String label) {
        String graph = graph("ops,ops\nall,all\n", "member,of\n1,ops\nops,all\n9,all\n", label, ", key: [member, of]");
        assertThat(ShellAnswers.of(graph, MEMBERS)).containsExactly("'ada>ops'", "'ops>all'");
        assertThat(Invocation.of("schema", "--graph", graph).lines().stream().filter(line -> line.contains("endpoint")))
                .singleElement()
                .asString()
                .endsWith(" 1, and 1 more lacks an endpoint");
    }

    @Test
    void aKeyThatTwoTablesHaveIsRefused() {
        assertThat(ShellAnswers.run(graph("2,ops\n", "member,of\n1,2\n", "label: [User, Group]", ""), MEMBERS)
                        .failure(2))
                .contains("line 5: User and Group both have the key '2'", "'labelColumn'");
        assertThat(ShellAnswers.run(graph("7,ops\n", "member,of\n1,7\n", "label: [User, Robot]", ""), MEMBERS)
                        .failure(2))
                .contains("No node table has the label 'Robot'", "'labelColumn'");
    }

    @Test
    void aLabelColumnTellsTheTable() {
        String groups = "1,ops\n2,all\n";
        assertThat(ShellAnswers.of(
                        graph(
                                groups,
                                "member,kind,of\n1,user,1\n1,GROUP,2\n,,2\n",
                                "label: [User, Group], labelColumn: kind",
                                ""),
                        MEMBERS))
                .containsExactly("'ada>ops'", "'ops>all'");
        String coded = "label: {u: User, g: Group}, labelColumn: kind";
        assertThat(ShellAnswers.of(
                        graph(groups, "member,kind,of\n2,u,1\n", coded, ""),
                        "MATCH (m)-[r]->() RETURN [m.name, properties(r)] AS row"))
                .containsExactly("['noor',{}]");
        assertThat(ShellAnswers.run(graph(groups, "member,kind,of\n2,x,1\n", coded, ""), MEMBERS)
                        .failure(1))
                .contains("line 2, column 'kind': 'x' is not one of u, g");
    }

    @Test
    void anUpdateMovesARelationshipFromOneTableToTheOther() {
        String graph = graph(
                "1,ops\n2,all\n",
                "id,at,op,member,kind,of\n7,1000,insert,1,User,2\n7,2000,update,1,Group,2\n7,3000,delete,,,\n",
                "label: [User, Group], labelColumn: kind",
                ", key: id, time: at, op: op");
        assertThat(Invocation.of(
                                "watch",
                                "--graph",
                                graph,
                                "--format",
                                "jsonl",
                                "MATCH (m)-[:MEMBER_OF]->() RETURN m.name AS m")
                        .lines()
                        .stream()
                        .map(line -> line.replace("\"", "")))
                .containsExactlyInAnyOrder(
                        "{time:1000,diff:1,row:{m:ada}}", "{time:2000,diff:-1,row:{m:ada}}",
                        "{time:2000,diff:1,row:{m:ops}}", "{time:3000,diff:-1,row:{m:ops}}");
    }
}
