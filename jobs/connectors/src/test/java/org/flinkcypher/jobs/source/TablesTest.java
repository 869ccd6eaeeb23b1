package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.Graph;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    private static final String PAID =
            "relationships: [{type: PAID, source: %s, from: {label: A, column: a}, to: {label: A, column: b}%s}]";

    @TempDir
    Path path;

    @Test
    void changesApplyByTimeAndThenBySourceOrder() {
        GraphInput input = new Folder(path)
                .with("first.csv", "id,a,b\n1,1,2\n2,2,3\n")
                .with("later.csv", "at,op,id,a,b\n30,DELETE,1\n20,update,2,2,4\n10,insert,3,5,6\n20,update,2,2,5\n")
                .with("last.jsonl", "{\"at\":20,\"id\":2,\"a\":2,\"b\":6}\n")
                .define(PAID.formatted("[first.csv, later.csv, last.jsonl]", ", key: id, time: at, op: op"));

        assertThat(input.schema().table("A-PAID->A").properties()).containsOnlyKeys("id", "at");
        assertThat(Folder.edges(input, 9)).containsExactly("1>2", "2>3");
        assertThat(Folder.edges(input, 20)).containsExactly("1>2", "5>6", "2>6");
        assertThat(Folder.edges(input, 30)).containsExactly("5>6", "2>6");
    }

    @Test
    void aFileWithoutAnEndpointCanOnlyDelete() {
        String definition = PAID.formatted("[first.csv, later.csv]", ", key: id, time: at, op: op");
        Folder folder = new Folder(path).with("first.csv", "id,a,b\n1,1,2\n2,2,3\n");
        assertThat(Folder.edges(
                        folder.with("later.csv", "at,op,id\n5,delete,1\n").define(definition)))
                .containsExactly("2>3");
        folder.with("later.csv", "at,op,id,aa,b\n5,update,1,1,4\n");
        assertThatThrownBy(() -> Folder.edges(folder.define(definition)))
                .hasMessageContainingAll("later.csv, line 2", "no column 'a'");
    }

    @Test
    void aTimeOfZeroDoesNotHideThatTheOthersAreSeconds() {
        Folder folder = new Folder(path).with("p.csv", "a,b,at\n1,2,0\n1,2,1706788800\n1,2,1706788801\n");
        assertThatThrownBy(() -> Folder.edges(folder.define(PAID.formatted("p.csv", ", time: at"))))
                .hasMessageContaining("timeUnit: seconds");
    }

    @Test
    void aLateRowSettlesTheOrderOfDayAndMonthInTimes() {
        GraphInput input = new Folder(path)
                .with("p.csv", "a,b,at\n" + "1,2,01/01/2024\n".repeat(300) + "3,4,02/01/2024\n5,6,13/01/2024\n")
                .define(PAID.formatted("p.csv", ", time: at"));
        assertThat(Folder.edges(input, 1704153600000L)).hasSize(301).endsWith("3>4");
    }

    @Test
    void aLateRowSettlesTheDecimalMarkOfADeclaredColumn() {
        GraphInput input = new Folder(path)
                .with("p.csv", "a;b;x\n" + "1;2;1.200\n".repeat(300) + "3;4;2,5\n")
                .define(PAID.formatted("p.csv", ", types: {x: float}"));
        assertThat(Folder.column(input, "A-PAID->A", "x")).containsOnly(1200.0, 2.5);
    }

    @Test
    void aHeaderMayBeWrittenLikeAComment() {
        String definition = "relationships: [{type: PAID, source: p.csv, from: {label: A, column: 1},"
                + " to: {label: A, column: 2}, csv: {header: true%s}}]";
        Folder folder = new Folder(path).with("p.csv", "# src,dst\n1,2\n3,4\n");
        assertThat(Folder.edges(folder.define(definition.formatted("")))).containsExactly("1>2", "3>4");
        folder.with("p.csv", "# src,dst\nx,y\nu,v\n");
        assertThatThrownBy(() -> folder.define(definition.formatted("")))
                .hasMessageContaining("a comment or the header");
        assertThat(Folder.edges(folder.define(definition.formatted(", comment: ''"))))
                .containsExactly("x>y", "u>v");
        assertThat(Folder.edges(folder.define(definition.formatted(", comment: '#'"))))
                .containsExactly("u>v");
    }

    @Test
    void aGraphsFolderMayHoldANameWithAColon() {
        new Folder(path).with("people-10:30.csv", ":ID,:LABEL\n1,P\n");
        assertThat(GraphInput.open(path.toString()).schema().tables()).isNotEmpty();
    }

    @Test
    void dataMayBeNamedLikeALicense() {
        GraphInput input = new Folder(path)
                .with("all/license.csv", "a,b\n1,2\n")
                .with("all/LICENSE.txt", "Not data\n")
                .define(PAID.formatted("all", ""));
        assertThat(Folder.edges(input)).containsExactly("1>2");
    }

    @Test
    void retainEndsARow() {
        GraphInput input = new Folder(path)
                .with("p.csv", "a,b,at\n1,2,1000\n1,2,1500\n")
                .define(PAID.formatted("p.csv", ", time: at, retain: 1s"));

        assertThat(Folder.edges(input, 1999)).containsExactly("1>2", "1>2");
        assertThat(Folder.edges(input, 2000)).containsExactly("1>2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1706788800000               |
                    2024-02-01T13:00:00+01:00   |
                    2024-02-01 11:59:59.9995    |
                    1706788800                  | , timeUnit: seconds
                    1706788799.9999             | , timeUnit: seconds
                    1706788799999001            | , timeUnit: microseconds
                    2/1/2024 12:00              | , csv: {dates: month-first}
                    """)
    void readsATime(String time, String settings) {
        GraphInput input = new Folder(path)
                .with("p.csv", "a,b,at\n1,2," + time + "\n")
                .define(PAID.formatted("p.csv", ", time: at" + (settings == null ? "" : settings)));

        assertThat(Folder.edges(input, 1706788799999L)).isEmpty();
        assertThat(Folder.edges(input, 1706788800000L)).containsExactly("1>2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    1,1,2,1706788800,insert | '1706788800' looks like epoch seconds, but a time is in milliseconds. Say 'timeUnit: seconds'
                    1,1,2,01/02/2024,insert | csv: {dates: day-first}
                    1,1,2,soon,insert       | p.csv, line 2, column 'at': 'soon' is not a time
                    1,1,2,,insert           | p.csv, line 2, column 'at': The time is empty
                    1,1,2,5,drop            | p.csv, line 2, column 'op': 'drop' is not insert, update or delete
                    ,1,2,5,insert           | p.csv, line 2, column 'id': The key is empty
                    """)
    void namesWhatIsWrongWithARow(String row, String message) {
        Folder folder = new Folder(path).with("p.csv", "id,a,b,at,op\n" + row + "\n");

        assertThatThrownBy(() -> Folder.edges(folder.define(PAID.formatted("p.csv", ", key: id, time: at, op: op"))))
                .hasMessageContaining(message);
    }

    @Test
    void aForeignKeyComesAndGoesWithItsCell() {
        GraphInput input = new Folder(path)
                .with("e.csv", "id,boss,kind,t\n1,,Chief;Founder,1\n2,1,,1\n3,1,,1\n4,9,,1\n2,,,2\n")
                .define("""
                        nodes: [{label: [E, Any], source: e.csv, key: id, time: t, labelColumn: kind}]
                        relationships:
                          - {type: BOSS, source: e.csv, key: id, time: t, from: {label: Any, column: id}, to: {label: E, column: boss}}
                        """);

        assertThat(input.graph().sources()).hasSize(1);
        assertThat(Folder.edges(input, 1)).containsExactly("2>1", "3>1", "4>?");
        assertThat(Folder.edges(input, 2)).containsExactly("3>1", "4>?");
        assertThat(Folder.column(input, "E", Field.LABELS))
                .startsWith(List.of("Any", "Chief", "E", "Founder"), List.of("Any", "E"));
        assertThat(input.schema().table("E").properties()).containsOnlyKeys("id", "boss", "t");
    }

    @Test
    void compositeKeysMatchPartByPart() {
        GraphInput input = new Folder(path)
                .with("n.csv", "x,y,id\n1,23,p\n12,3,q\na,b,r\n")
                .with("e.csv", "a,b,c,d\n1,23,12,3\na,b,b,a\n")
                .define("""
                        nodes: [{label: N, source: n.csv, key: [x, y]}]
                        relationships: [{type: R, source: e.csv, from: {label: N, column: [a, b]}, to: {label: N, column: [c, d]}}]
                        """);

        assertThat(Folder.edges(input)).containsExactly("p>q", "r>?");
    }

    @Test
    void aBadRecordGoesIntoNoTableOfItsSource() {
        GraphInput input = new Folder(path)
                .with("e.csv", "id,boss,n\n1,1,5\n2,1,x\n3,1,6,7\n4,1,8\n")
                .define("""
                        nodes: [{label: E, source: e.csv, key: id, types: {n: integer}}]
                        """);
        Graph graph = input.graph(BadRecords.SET_ASIDE);
        TableProjection numbers = new TableProjection("E", List.of(Field.property("n")));
        SourceRequest request = new SourceRequest(
                graph.schema(), true, Map.of("E", new SourceRequest.Table(0, 0, numbers, TableSettings.KEYED)));
        List<Object> read = new ArrayList<>();
        List<String> dead = new ArrayList<>();
        graph.sources().get(0).read(request, message -> {
            if (message instanceof Rejected rejected) {
                dead.add(rejected.report().replaceAll(".*(e.csv, line \\d).*", "$1"));
            } else if (message instanceof ChangeBatch changes) {
                for (int row = 0; row < changes.rows().size(); row++) {
                    read.add(changes.rows().column(ChangeBatch.FIRST_VALUE).get(row));
                }
            }
        });

        assertThat(read).containsExactly(5L, 8L);
        assertThat(dead).containsExactly("e.csv, line 3", "e.csv, line 4");
    }

    @Test
    void readsFoldersAndGlobsInNameOrder() {
        Folder folder = new Folder(path.resolve("my [data] 100%"))
                .with("p/b.csv", "a,b\n2,2\n")
                .withGzipped("p/a.CSV.GZ", "a,b\n1,1\n")
                .with("p/deep/c.csv", "b,a\n3,3\n")
                .with("p/.hidden.csv", "a,b\n9,9\n")
                .with("p/_SUCCESS", "")
                .with("p/README.md", "Payments");

        assertThat(Folder.edges(folder.define(PAID.formatted("p", "")))).containsExactly("1>1", "2>2", "3>3");
        assertThat(Folder.edges(folder.define(PAID.formatted("p/*.csv", "")))).containsExactly("2>2");
        assertThat(Folder.edges(folder.define(PAID.formatted("'**/[bc].csv'", ""))))
                .containsExactly("2>2", "3>3");
        assertThat(Folder.edges(folder.define(PAID.formatted("[p/b.csv, 'p/?.csv']", ""))))
                .containsExactly("2>2");
        assertThatThrownBy(() -> folder.define(PAID.formatted("p/*.tsv", "")))
                .isInstanceOf(DefinitionException.class)
                .hasMessageContaining("graph.yaml, line 1: The source 'p/*.tsv' does not exist");
    }

    @Test
    void tellsThePlannerWhatCanChangeAndHowMuchThereIs() {
        Folder folder = new Folder(path)
                .with("p.csv", "a,b,op\n" + "10,20,\n".repeat(100_000))
                .with("t.csv", "a,b,at\n1,2,3\n");

        TableSchema fixed = folder.define(PAID.formatted("p.csv", ", key: [a, b], op: op"))
                .schema()
                .table("A-PAID->A");
        assertThat(fixed.changing()).isFalse();
        assertThat(fixed.rows()).isBetween(90_000L, 110_000L);
        assertThat(folder.define(PAID.formatted("[p.csv, t.csv]", ", time: at"))
                        .schema()
                        .tables())
                .allMatch(TableSchema::changing);
    }

    @Test
    void aNamedColumnMustExist() {
        Folder folder = new Folder(path)
                .with("p.csv", "a,b,time\n1,2,3\n")
                .with("q.csv", "a,c\n1,2\n")
                .with("empty.csv", "");

        assertThatThrownBy(() -> folder.define(PAID.formatted("p.csv", ", time: tme")))
                .hasMessageEndingWith("p.csv has no column 'tme'. Did you mean 'time'?");
        assertThatThrownBy(() -> folder.define(PAID.formatted("[p.csv, q.csv]", "")))
                .hasMessageEndingWith("q.csv has no column 'b'. The columns are 'a', 'c'");
        assertThatThrownBy(() -> folder.define(PAID.formatted("empty.csv", "")))
                .hasMessageContaining("empty.csv is empty");
    }

    @Test
    void warnsOfAnImpliedLabelThatIsNearlyATablesOwn() {
        GraphInput input = new Folder(path)
                .with("p.csv", "a,b\n1,2\n")
                .define("nodes: [{label: a, source: p.csv, key: a}]\n" + PAID.formatted("p.csv", ""));

        assertThat(input.warnings()).singleElement().asString().endsWith("so its nodes are implied. Did you mean 'a'?");
    }

    @Test
    void aFollowedFolderMustExistAndBeReadOneWay() {
        String tables = """
nodes:
  - {label: A, key: id, source: {path: in, follow: true}}
  - {label: B, key: id, source: {path: in, follow: true, format: csv}}
""";

        assertThatThrownBy(() -> new Folder(path).define(tables)).hasMessageContaining("'in' does not exist");
        assertThatThrownBy(() ->
                        new Folder(path).with("in/.keep", "").define(tables).graph())
                .hasMessageContaining("the same settings");
    }

    @Test
    void bindingsAreATable() {
        Folder folder =
                new Folder(path).with("e.txt", "1 2\n").with("b", "{\"who\":1,\"tags\":[\"a\"]}\n{\"who\":\"x\"}\n");
        GraphInput input = GraphInput.open(folder.file("e.txt"), folder.file("b"), List.of());

        assertThat(Folder.properties(
                        input,
                        input.schema().tables(TableSchema.Kind.BINDINGS).get(0).name()))
                .containsExactly(Map.of("who", 1L, "tags", List.of("a")), Map.of("who", "x"));
    }

    @Test
    void aNeo4jImportFolderNeedsNoDefinition() {
        GraphInput input = GraphInput.open(new Folder(path)
                .with("movies.csv", "id:ID(Movie),year:int,tags:string[],:LABEL,x:IGNORE\n1,1999,a;b,Movie;Sequel,z\n")
                .with("people_header.csv", "id:ID(Person){id-type:long};born:date;name;:LABEL\n")
                .with("people-part1.csv", "1;1964-09-02;007;Person\n")
                .with("people-part2.csv", "2;;Noor;Person\n")
                .with("roles.csv", ":START_ID(Person),role,:END_ID(Movie),:TYPE\n2,Neo,1,ACTED_IN\n1,,1,DIRECTED\n")
                .file(""));

        assertThat(Folder.properties(input, ":ID(Movie)"))
                .containsExactly(Map.of("id", "1", "year", 1999L, "tags", List.of("a", "b")));
        assertThat(Folder.column(input, ":ID(Movie)", Field.LABELS)).containsExactly(List.of("Movie", "Sequel"));
        assertThat(Folder.column(input, ":ID(Person)", "name")).containsExactly("007", "Noor");
        assertThat(Folder.column(input, ":ID(Person)", "id")).containsExactly(1L, 2L);
        assertThat(Folder.edges(input)).containsExactly("2>1", "1>1");
        assertThat(Folder.column(input, ":ID(Person)-->:ID(Movie)", Field.LABELS))
                .containsExactly("ACTED_IN", "DIRECTED");
    }
}
