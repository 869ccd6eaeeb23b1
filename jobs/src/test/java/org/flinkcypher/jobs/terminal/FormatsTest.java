package org.flinkcypher.jobs.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.output.CsvFormat;
import org.flinkcypher.jobs.output.JsonLinesFormat;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private static ResultSchema schema(String name, String... columns) {
        return new ResultSchema(
                name, List.of(columns), Collections.nCopies(columns.length, Type.ANY), false, false, List.of());
    }

    private static Batch row(long weight, Object... values) {
        BatchBuilder rows = new BatchBuilder(values.length);
        rows.addValues(Arrays.asList(values), weight);
        return rows.build();
    }

    private String answer(ResultFormat format, ResultSchema schema, Batch... rows) throws IOException {
        ResultWriter writer = format.open(out, new ResultLayout(schema, false, false, false));
        for (Batch batch : rows) {
            writer.write(Snapshots.INITIAL, batch);
        }
        writer.finish();
        return out.toString(UTF_8);
    }

    @Test
    void jsonKeepsTheKindsOfValuesApart() throws IOException {
        Batch row = row(1, 1L, 1.0, "é\n", null, LocalDate.of(2026, 3, 2), ZonedDateTime.parse("2026-03-02T09:00Z"));

        assertThat(answer(new JsonLinesFormat(), schema("q", "a", "b", "c", "d", "e", "f"), row))
                .isEqualTo("""
                        {"a":1,"b":1.0,"c":"é\\n","d":null,"e":"2026-03-02","f":"2026-03-02T09:00:00Z"}
                        """);
    }

    @Test
    void jsonSpellsOutGraphElements() throws IOException {
        NodeValue node = new NodeValue(1, List.of("A"), Map.of("y", 2L, "x", true));
        PathValue loop = new PathValue(List.of(node, node), List.of(new RelationshipValue(7, "R", 1, 1, Map.of())));
        String json = "{\"id\":1,\"labels\":[\"A\"],\"properties\":{\"x\":true,\"y\":2}}";

        assertThat(JsonValues.text(loop))
                .isEqualTo("{\"nodes\":[" + json + "," + json + "],\"relationships\":"
                        + "[{\"id\":7,\"type\":\"R\",\"start\":1,\"end\":1,\"properties\":{}}]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"})
    void csvStartsNoFormula(String text) throws IOException {
        String csv = answer(new CsvFormat(), schema("q", text), row(1, text));

        assertThat(csv.replace("\"", "")).isEqualTo("'" + text + "\n'" + text + "\n");
    }

    @Test
    void csvTellsNullFromEmptyTextAndRepeatsRows() throws IOException {
        String csv = answer(
                new CsvFormat(), schema("q", "a", "b", "c", "d", "e"), row(2, null, "", -5L, List.of("x", 1L), "a;b"));

        assertThat(csv).isEqualTo("a,b,c,d,e\n" + ",\"\",-5,\"[\"\"x\"\",1]\",\"a;b\"\n".repeat(2));
    }

    @Test
    void csvRenamesItsOwnColumnsWhereTheQueryHasTheirNames() throws IOException {
        ResultWriter writer = new CsvFormat().open(out, new ResultLayout(schema("q", "time"), true, false, false));
        writer.write(Snapshots.INITIAL, row(2, "a"));
        writer.write(2000, row(-1, "a"));
        writer.complete(2000);

        assertThat(out.toString(UTF_8)).isEqualTo("_time,diff,time\n,2,a\n2000,-1,a\n");
    }

    @Test
    void tablesAlignWideLettersAndCarryNoEscapes() throws IOException {
        String table = answer(
                new TableFormat(),
                schema("q", "name\u0007", "n"),
                row(1, "東京", 5L),
                row(1, "\033[2J\n\u009b\u202e", 120L),
                row(1, null, null));

        assertThat(table).isEqualTo("""
                name\\u0007                  n
                -----------------------  ----
                東京                        5
                \\u001b[2J\\n\\u009b\\u202e   120
                null                     null
                (3 rows)
                """);
    }

    @Test
    void noFormatBringsEscapesToATerminal() throws IOException {
        PrintableLines terminal = new PrintableLines(out);
        for (byte piece : "é,\033[2J\n\u009b\n".getBytes(UTF_8)) {
            terminal.write(piece);
        }

        assertThat(out.toString(UTF_8)).isEqualTo("é,\\u001b[2J\n\\u009b\n");
    }

    @Test
    void queriesThatShareAStreamComeOneAfterTheOther() throws IOException {
        Display display = new StreamDisplay(
                out,
                new CsvFormat(),
                List.of(
                        new ResultLayout(schema("first", "a"), false, false, true),
                        new ResultLayout(schema("second", "b"), false, false, true)));
        display.show(1, new ResultMessage.Rows(Snapshots.INITIAL, row(1, 20L)));
        display.show(0, new ResultMessage.Rows(Snapshots.INITIAL, row(1, 10L)));
        display.show(1, new ResultMessage.Complete(Snapshots.INITIAL));
        display.finish(true);

        assertThat(out.toString(UTF_8)).isEqualTo("query,a\nfirst,10\nquery,b\nsecond,20\n");
    }

    @Test
    void theLiveAnswerShowsWholeSnapshotsOnly() {
        ShownAnswer answer = new ShownAnswer(new ResultLayout(schema("q", "name"), true, false, false));
        answer.add(new ResultMessage.Rows(Snapshots.INITIAL, row(2, "old")));
        answer.add(new ResultMessage.Complete(Snapshots.INITIAL));
        answer.add(new ResultMessage.Rows(1000, row(1, "new")));

        assertThat(answer.lines(20)).containsExactly("name", "----", "old", "old", "2 rows in the initial graph", "");

        answer.add(new ResultMessage.Rows(1000, row(-2, "old")));
        answer.add(new ResultMessage.Complete(1000));

        assertThat(String.join("\n", answer.lines(20))).isEqualTo("""
                name
                ----
                new
                1 row as of 1970-01-01T00:00:01Z

                latest changes        diff  name
                --------------------  ----  ----
                1970-01-01T00:00:01Z  -2    old
                1970-01-01T00:00:01Z  +1    new
                """);
    }
}
