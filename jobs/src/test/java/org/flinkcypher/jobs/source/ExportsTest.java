package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.file.RowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that other graph tools write. */
class ExportsTest {
    private static final String KILN = "{'type':'node','id':'0','labels':['Kiln'],'properties':{'name':'north'}}";
    private static final String POT = "{'id':'1','labels':['Pot'],'properties':{'name':'blue'},'type':'node'}";
    private static final String FIRED =
            "{'type':'relationship','id':'0','label':'FIRED','start':{'id':'0'},'end':{'id':'1'}}";
    private static final String PAIRS = "MATCH (k:Kiln)-[:FIRED]->(p:Pot) RETURN [k.name, p.name] AS row";
    private static final String APOC = """
            "_id","_labels","born","name","zip","_start","_end","_type","name","roles"
            "0",":Actor:Person","1964-09-02","Keanu","01067",,,,,
            "1",":Movie","","300","10115",,,,,
            "2","","","","",,,,,
            ,,,,,"0","1","ACTED_IN","7","[""Neo"",""a,b""]"
            ,,,,,"0","1","ACTED_IN","7","[""Neo"",""a,b""]"
            """;

    @TempDir
    Path path;

    @Test
    void apocCsvHoldsNodesAndRelationshipsWithTheirOwnColumns() {
        String graph = new Folder(path).with("all.csv", APOC).file("all.csv");
        assertThat(
                        ShellAnswers.of(
                                graph,
                                "MATCH (a)-[r:ACTED_IN]->(m:Movie) RETURN [labels(a), a.born.year, a.zip, m.name, r.name, r.roles, r.zip] AS row"))
                .containsExactly(Collections.nCopies(2, "[['Actor','Person'],1964,'01067','300',7,['Neo','a,b'],null]")
                        .toArray(String[]::new));
        assertThat(ShellAnswers.of(graph, "MATCH (n) WHERE labels(n) = [] RETURN properties(n) AS row"))
                .containsExactly("{}");
        assertThat(ShellAnswers.run(graph, "MATCH (n) RETURN max(n.zip)").err())
                .contains("'01067' in ", "all.csv, line 2");
    }

    @Test
    void apocCsvMayGiveTypes() {
        String graph = new Folder(path).with("all.csv", """
                _id:id,_labels:label,age:long,born,size:double,zip,_start:id,_end:id,_type:label
                0,:Person,42,1964-09-02,2,10115,,,
                """).file("all.csv");
        assertThat(ShellAnswers.of(graph, "MATCH (n:Person) RETURN [n.age, n.born.year, n.size, n.zip] AS row"))
                .containsExactly("[42,1964,2.0,'10115']");
    }

    @Test
    void noStreamCanGoOnFromApocCsv() {
        Folder folder = new Folder(path).with("all.csv", APOC);
        assertThatThrownBy(() -> folder.define(
                        "elements: [all.csv, {topic: t, servers: localhost, format: neo4j, ids: numeric}]"))
                .hasMessageContaining("all.csv has no ids of relationships");
    }

    @Test
    void gremlinFilesAreAGraphAsAFolderAndAsADraft() {
        Folder folder = new Folder(path)
                .with(
                        "data/nodes.csv",
                        "~id,~label,name:String(single),tags:String[],built:Date,a\\:b\nk,Kiln;Oven,north,x\\;y;z,2020-03-01,5\n1,,blue,,,\n")
                .with("data/edges.csv", "~id,~from,~to,~label,heat:Int,ok:Bool\n1,k,1,FIRED,900,true\n2,1,k,,,\n");
        Invocation.of("init", folder.file("data"), "--out", folder.file("graph.yaml"))
                .lines();
        for (String graph : List.of(folder.file("data"), folder.file("graph.yaml"))) {
            assertThat(
                            ShellAnswers.of(
                                    graph,
                                    "MATCH (k:Kiln:Oven)-[f:FIRED]->(p:vertex)-[:edge]->(k) RETURN [k.tags, k.built.month, k.`a:b`, f.heat, f.ok, p.name] AS row"))
                    .containsExactly("[['x;y','z'],3,'5',900,true,'blue']");
        }
        folder.with("data/other.csv", "id\n1\n");
        assertThatThrownBy(() -> GraphInput.open(folder.file("data")))
                .hasMessageContaining("other.csv is not an APOC or Gremlin CSV file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ~id,~from       | needs both '~from' and '~to'
            ~id,place:Point | 'place:Point' has a type that cannot be read
            ~id,~lable      | '~lable' is unknown
            """)
    void aGremlinHeaderThatCannotBeReadIsRefused(String header, String message) {
        assertThatThrownBy(() -> GraphInput.open(
                        new Folder(path).with("g.csv", header + "\n1,2\n").file("g.csv")))
                .isInstanceOf(DefinitionException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aNumberThatASpreadsheetHasMadeAmbiguousIsNamed() {
        Folder folder = new Folder(path)
                .with("gremlin.csv", "~id;size:Double;n:Int\na;1,86;12.000\n")
                .with("apoc.csv", "_id,_labels,n,_start,_end,_type\n0,:A,\"1,998\",,,\n");
        assertThatThrownBy(() -> GraphInput.open(folder.file("gremlin.csv")))
                .hasMessageContaining("line 2, column 'n:Int': '12.000' may have a decimal mark");
        assertThat(ShellAnswers.run(folder.file("apoc.csv"), "MATCH (a) RETURN a.n > 5")
                        .err())
                .contains("'1,998' in ", "line 2");
    }

    static List<String> groupedJson() {
        String lists = "{'nodes':[" + KILN + "," + POT + "],'rels':[" + FIRED + "]}";
        return List.of(
                lists,
                lists.replace("{", "{\r\n  "),
                "{'nodes':{'0':" + KILN + ",'1':" + POT + "},'rels':{'0':" + FIRED + "}}",
                "{'nodes':[],'rels':[" + FIRED + "]}\n{'nodes':[" + KILN + "," + POT + "],'rels':[]}\n");
    }

    @ParameterizedTest
    @MethodSource("groupedJson")
    void apocsOtherJsonLayoutsAreRead(String text) {
        assertThat(ShellAnswers.of(json("g.json", text), PAIRS)).containsExactly("['north','blue']");
    }

    @Test
    void aGroupedExportMayBeLargerThanARecordAndHoldsNothingElse() {
        String large = "{'nodes':[" + (KILN + ",").repeat(RowReader.MAX_RECORD_SIZE / KILN.length()) + POT
                + "],'rels':[" + FIRED + "]}";
        assertThat(ShellAnswers.of(json("large.json", large), PAIRS)).containsExactly("['north','blue']");
        assertThat(ShellAnswers.run(json("g.json", "{'nodes':[" + KILN + "],'edges':[" + FIRED + "]}"), PAIRS)
                        .failure(1))
                .contains("'edges' cannot be read");
    }

    @Test
    void aTableMayHaveAColumnNamedNodes() {
        json("t.jsonl", "{'nodes':[{'id':5}],'id':1}\n{'nodes':[],'id':2}\n");
        assertThat(Folder.column(new Folder(path).define("nodes: {label: T, source: t.jsonl, key: id}"), "T", "id"))
                .containsExactly(1L, 2L);
    }

    @Test
    void anElementLogTakesTypesAndSaysWhereItNeedsThem() {
        String log = json(
                "g.jsonl", "{'type':'node','id':'1','properties':{'made':'2024-03-01','at':['2024-03-01T10:00']}}\n");
        String query =
                "MATCH (a) WHERE a.made > date('2024-01-01') RETURN [a.at[0].hour, properties(a).made.day] AS row";
        assertThat(ShellAnswers.run(log, query).err())
                .contains("'made' is used as a date or time, but holds text", "'types'");
        assertThat(ShellAnswers.run(log, "MATCH (a) WHERE a.made > '2024' RETURN a.made ORDER BY a.made")
                        .err())
                .isEmpty();

        String typed = new Folder(path)
                .with("g.yaml", "elements: {source: g.jsonl, types: {made: date, at: list<localdatetime>}}")
                .file("g.yaml");
        assertThat(ShellAnswers.of(typed, query)).containsExactly("[10,1]");
        assertThat(ShellAnswers.run(typed, query).err()).isEmpty();
        assertThat(Invocation.of("query", "--graph", typed, "--format", "jsonl", query)
                        .lines())
                .containsExactly("{\"row\":[10,1]}");

        json("g.jsonl", "{'type':'node','id':'1','properties':{'made':'soon'}}\n");
        assertThat(ShellAnswers.run(typed, query).failure(1))
                .contains("line 1, column 'made': 'soon' is not of the type date");
    }

    @Test
    void neo4jAdminBooleansAreTrueOnlyAsNeo4jSpellsIt() {
        String graph = new Folder(path)
                .with("n.csv", "id:ID,b:boolean,l:boolean[]\na,true,true;TRUE\nb,TRUE,\nc,1,\nd,maybe,\ne,,\n")
                .file("n.csv");
        assertThat(ShellAnswers.of(graph, "MATCH (n) RETURN [n.b, n.l] AS row ORDER BY n.id"))
                .containsExactly("[true,[true,false]]", "[false,null]", "[false,null]", "[false,null]", "[null,null]");
        assertThat(Invocation.of("init", path).failure(2)).contains("needs no definition");
    }

    private String json(String name, String singleQuoted) {
        return new Folder(path).with(name, singleQuoted.replace('\'', '"')).file(name);
    }
}
