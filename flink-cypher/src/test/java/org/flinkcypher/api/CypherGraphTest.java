package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.flinkcypher.error.QueryException;
import org.junit.jupiter.api.Test;

class CypherGraphTest {
    private static final TypeInformation<Row> PERSON =
            Types.ROW_NAMED(new String[] {"id", "tags", "at"}, Types.STRING, Types.OBJECT_ARRAY(Types.INT), Types.LONG);
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(10));
    private static final String PEOPLE = "MATCH (p:Person) RETURN p.id, p.tags";

    private final StreamExecutionEnvironment env = LocalJobs.environment(2);

    private static Row person(RowKind kind, String id, int tag, long at) {
        return Row.ofKind(kind, id, new Integer[] {tag}, at);
    }

    private DataStream<Row> endless(Row... rows) {
        return env.addSource(new Endless(List.of(rows)), "People", PERSON);
    }

    @Test
    void updatesReplaceElementsEvenIfTheirHalvesInterleave() throws Exception {
        DataStream<Row> people = env.fromData(
                PERSON,
                person(RowKind.INSERT, "ada", 1, 10),
                person(RowKind.INSERT, "filtered", 1, 10),
                person(RowKind.UPDATE_BEFORE, "ada", 1, 10),
                person(RowKind.UPDATE_AFTER, "eve", 3, 30),
                person(RowKind.UPDATE_AFTER, "ada", 2, 20),
                person(RowKind.UPDATE_BEFORE, "filtered", 1, 10),
                person(RowKind.DELETE, "eve", 3, 40));
        CypherGraph graph =
                CypherGraph.of(Elements.nodes("Person", people).key("id").time("at"));
        assertThat(graph.run("people", PEOPLE, WATCH).executeAndCollect(100))
                .map(Row::toString)
                .containsExactly("+I[ada, [1]]", "-D[ada, [1]]", "+I[ada, [2]]", "+I[eve, [3]]", "-D[eve, [3]]");
    }

    @Test
    void anUnboundedStreamFollowsItsWatermarks() throws Exception {
        DataStream<Row> people = endless(
                        person(RowKind.INSERT, "eve", 2, 20),
                        person(RowKind.INSERT, "ada", 1, 10),
                        person(RowKind.INSERT, "noor", 3, 100))
                .assignTimestampsAndWatermarks(WatermarkStrategy.<Row>forBoundedOutOfOrderness(Duration.ofMillis(50))
                        .withTimestampAssigner((row, previous) -> row.getFieldAs(2)));
        CypherGraph graph =
                CypherGraph.of(Elements.nodes("Person", people).key("id").time("at"));
        assertThat(graph.run("people", PEOPLE, WATCH).executeAndCollect(2))
                .map(Row::toString)
                .containsExactly("+I[ada, [1]]", "+I[eve, [2]]");
    }

    @Test
    void anUnboundedStreamWithoutATimeTakesEffectAsItComes() throws Exception {
        DataStream<Row> people = endless(person(RowKind.INSERT, "ada", 1, 0));
        CypherGraph graph =
                CypherGraph.of(Elements.nodes("Person", people).key("id").retain(Duration.ofSeconds(1)));
        assertThat(graph.run("people", PEOPLE, WATCH).executeAndCollect(2))
                .map(Row::toString)
                .containsExactly("+I[ada, [1]]", "-D[ada, [1]]");
    }

    @Test
    void mistakesAreReportedBeforeTheJobStarts() {
        DataStream<Row> people = endless();
        CypherGraph graph = CypherGraph.of(Elements.nodes("Person", people).key("id"));
        assertThatThrownBy(() -> graph.run("q", "MATCH (p RETURN p", WATCH)).isInstanceOf(QueryException.class);
        assertThatThrownBy(() -> graph.run("q", PEOPLE, JobOptions.batch())).hasMessageContaining("never ends");
        assertThatThrownBy(() -> Elements.nodes("Person", people).key("name")).hasMessageContaining("no column name");
        assertThatThrownBy(
                        () -> CypherGraph.of(Elements.nodes("Person", people)).explain(PEOPLE, WATCH))
                .hasMessageContaining("needs a key");
    }

    private static final class Endless implements SourceFunction<Row> {
        private static final long serialVersionUID = 1L;

        private final List<Row> rows;
        private volatile boolean cancelled;

        Endless(List<Row> rows) {
            this.rows = rows;
        }

        @Override
        public void run(SourceContext<Row> out) throws InterruptedException {
            synchronized (out.getCheckpointLock()) {
                rows.forEach(out::collect);
            }
            while (!cancelled) {
                Thread.sleep(10);
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }
}
