package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Effort;
import org.flinkcypher.testing.NaiveEvaluator;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clock in a continuous query, at every snapshot of a stretch in which the graph hardly changes. */
class ClockTest {
    private static final long EVERY = Duration.ofHours(7).toMillis();
    private static final long FIRST =
            Snapshots.showing(Instant.parse("2031-01-25T00:00:00Z").toEpochMilli(), EVERY);
    private static final int SNAPSHOTS = 260;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n.day < date()",
                "n.day = date() - duration('P3D')",
                "n.day + duration('P1M') >= date({timezone: 'Asia/Tokyo'})",
                "n.at < datetime() - duration('P1M')",
                "n.at.epochSeconds > (datetime() + duration({months: n.v})).epochSeconds",
                "datetime().epochSeconds - n.at.epochSeconds > 86400 * n.v",
                "date().year - n.day.year >= n.v",
                "duration.between(n.at, datetime()).months >= 1",
                "duration.between(n.day, date()).days > 20",
                "duration.inDays(n.at, datetime()).days <> n.v",
                "duration.inSeconds(n.at, datetime()).hours",
                "datetime({timezone: 'Europe/Berlin'}) - duration({days: n.v}) > n.at",
                "datetime().hour < 9 AND date().dayOfWeek = n.v",
                "duration.between(localtime('10:00'), localdatetime()).hours > n.v",
                "timestamp()",
                "date.truncate('month', date())",
                "toString(date()) + n.v",
                "CASE WHEN n.v > 0 THEN date().day / n.v END",
                "[d IN [n.day] WHERE d < date()]",
                "COUNT { (m) WHERE m.day < date() } + date().month"
            })
    void equalsAQueryAsOfEachSnapshot(String expression) {
        String text = "MATCH (n) WITH n, date() AS today RETURN n.v, today, " + expression;
        Dice dice = new Dice(expression.hashCode());
        TestGraph graph = TestGraph.open();
        IntStream.range(0, 4).forEach(id -> put(graph, id, dice));
        Run run = new Run(text, graph);
        for (int i = 0; i < SNAPSHOTS; i++) {
            if (i % 50 == 0) {
                put(graph, dice.below(6), dice);
                graph.delete(TestGraph.NODES, dice.below(9));
            }
            run.advance(graph, dice.percent(20) || i == SNAPSHOTS - 1);
        }
        run.graphs.forEach((time, then) -> assertThat(run.answerAt(time))
                .as("at %s", Instant.ofEpochMilli(time))
                .isEqualTo(HashMultiset.create(
                        NaiveEvaluator.answer(Binder.bind(text), then, Map.of(), time, Effort.unlimited()))));
    }

    @Test
    void rowsThatOnlyTheClockChangesCloseCycles() {
        TestGraph graph = new TestGraph(new GraphSchema(List.of(
                fixedTable("N", TableSchema.Kind.NODES, "", 100_000),
                fixedTable("R", TableSchema.Kind.RELATIONSHIPS, "N", 1_000_000))));
        for (long i = 0; i < 3; i++) {
            graph.putNode("N", i, List.of("N"), Map.of("t", i));
            graph.putRelationship("R", i, "R", i, (i + 1) % 3, Map.of("t", 1500 + 1000 * i));
        }
        String query =
                "MATCH (a)-->()-[r]->(b) WHERE r.t < timestamp() WITH DISTINCT a, b MATCH (a)-->(c)-->(b) RETURN a.t";
        Faults.requireNone(Stream.of(Scenario.of(query, Collections.nCopies(5, graph))));
    }

    private static TableSchema fixedTable(String name, TableSchema.Kind kind, String ends, long rows) {
        return new TableSchema(
                name, kind, List.of(name), false, Map.of("t", Type.INTEGER), false, ends, ends, false, rows);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void aMatchHasHeldOnceEverySnapshotOfTheDurationHasHadIt(long seed) {
        String match = seed % 2 == 0
                ? "MATCH (n) WHERE n.v > 0 WITH n, id(n) AS key"
                : "MATCH (n) WITH n.v AS key, count(*) AS many WHERE many > 1";
        Dice dice = new Dice(seed);
        TestGraph graph = TestGraph.open();
        IntStream.range(0, 6).forEach(id -> put(graph, id, dice));
        Run run = new Run(match + " HELD FOR duration('PT20H') RETURN key", graph);
        for (int i = 0; i < 80; i++) {
            if (i == 0 || dice.percent(40)) {
                put(graph, dice.below(6), dice);
            }
            run.advance(graph, dice.percent(20) || i == 79);
        }
        Query plain = Binder.bind(match + " RETURN key");
        for (long time : run.graphs.keySet()) {
            Multiset<List<Object>> held = HashMultiset.create(
                    time < FIRST + 3 * EVERY
                            ? List.of()
                            : NaiveEvaluator.answer(plain, run.graphs.get(time), Map.of(), 0, Effort.unlimited()));
            run.graphs
                    .subMap(time - 3 * EVERY, time)
                    .values()
                    .forEach(then ->
                            held.retainAll(NaiveEvaluator.answer(plain, then, Map.of(), 0, Effort.unlimited())));
            assertThat(run.answerAt(time)).isEqualTo(held);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
    n.day < date() => when the comparison flips
    n.at < datetime() - duration('P1M') => when the comparison flips
    duration.between(n.at, datetime()).years >= 18 => when the comparison flips
    date().year - n.born => once a day
    datetime() => at every snapshot
    """)
    void explainSaysWhatItCosts(String expression, String cost) {
        assertThat(plan("MATCH (n) RETURN " + expression).explain()).contains(cost);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            RETURN date().year - n.day.year => 0
            WHERE date().year - n.day.year + date().month < 18 RETURN count(*) => 0
            WHERE n.day > date() RETURN n.v => 1
            """)
    void theInitialGraphShowsNoAnswerThatNeedsTheClocksValue(String rest, int initialRows) {
        TestGraph graph = TestGraph.open();
        graph.addNode(List.of(), Map.of("day", LocalDate.parse("2031-06-01")));
        Run run = new Run("MATCH (n) " + rest, graph);
        graph.addNode(List.of(), Map.of("day", LocalDate.parse("2031-07-01")));
        run.advance(graph, true);
        assertThat(run.answerAt(Snapshots.INITIAL)).hasSize(initialRows);
        assertThat(run.answerAt(FIRST))
                .isEqualTo(HashMultiset.create(NaiveEvaluator.answer(
                        Binder.bind("MATCH (n) " + rest), graph, Map.of(), FIRST, Effort.unlimited())));
    }

    private static void put(TestGraph graph, long id, Dice dice) {
        ZonedDateTime at = Instant.ofEpochMilli(FIRST + dice.between(-900, 900) * 3_600_000L)
                .atZone(ZoneOffset.UTC);
        ZonedDateTime monthEnd = ZonedDateTime.parse("2031-02-28T12:00Z");
        graph.putNode(
                TestGraph.NODES,
                id,
                List.of(),
                Map.of("v", (long) dice.below(3), "at", id == 0 ? monthEnd : at, "day", at.toLocalDate()));
    }

    private static Dataflow plan(String text) {
        return Planner.plan(
                List.of(new NamedQuery("query", text)),
                TestGraph.OPEN,
                new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, EVERY, true));
    }

    /** A job that is given one snapshot after another, and closes several at a time. */
    private static final class Run implements ResultCollector.Listener {
        final NavigableMap<Long, TestGraph> graphs = new TreeMap<>();
        private final NavigableMap<Long, List<Batch>> changes = new TreeMap<>();
        private final Dataflow dataflow;
        private final SimulatedJob job;
        private TestGraph fed = TestGraph.open();

        Run(String text, TestGraph initial) {
            dataflow = plan(text);
            job = SimulatedJob.unruly(dataflow, 3, new Dice(text.hashCode()), this);
            feed(Snapshots.INITIAL, initial);
            IntStream.range(0, dataflow.tables().size()).forEach(job::endTable);
            job.closeThrough(Snapshots.INITIAL);
        }

        void advance(TestGraph graph, boolean closes) {
            long time = FIRST + graphs.size() * EVERY;
            feed(time, graph);
            graphs.put(time, fed);
            if (closes || time == FIRST) {
                job.closeThrough(time);
            }
        }

        Multiset<List<Object>> answerAt(long time) {
            Map<List<Object>, Long> sums = new HashMap<>();
            changes.headMap(time, true).values().stream()
                    .flatMap(List::stream)
                    .forEach(rows -> IntStream.range(0, rows.size())
                            .forEach(row -> sums.merge(rows.row(row), rows.weight(row), Long::sum)));
            Multiset<List<Object>> answer = HashMultiset.create();
            sums.forEach((row, count) -> answer.add(row, count.intValue()));
            return answer;
        }

        private void feed(long time, TestGraph graph) {
            for (int table = 0; table < dataflow.tables().size(); table++) {
                Batch rows = graph.changesSince(fed, dataflow.tables().get(table));
                if (!rows.isEmpty()) {
                    job.change(time, table, rows);
                }
            }
            fed = graph.copy();
        }

        @Override
        public void rows(int query, long time, Batch rows) {
            changes.computeIfAbsent(time, unused -> new ArrayList<>()).add(rows);
        }

        @Override
        public void closedThrough(long time) {}
    }
}
