package org.flinkcypher.tck;

import static org.flinkcypher.testing.TestGraph.NODES;
import static org.flinkcypher.testing.TestGraph.RELATIONSHIPS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.testing.Effort;
import org.flinkcypher.testing.NaiveEvaluator;
import org.flinkcypher.testing.TestGraph;
import org.flinkcypher.testing.TestGraph.Row;

/**
 * Snapshots that end in a given graph. Its elements arrive in a random order, relationships before their nodes too, and
 * some at first with the contents of another. Extra elements that resemble them come and go.
 */
final class History {
    private static final int SNAPSHOTS = 5;
    private static final int EXTRAS = 3;

    private final Random random;
    private final List<TestGraph> snapshots =
            Stream.generate(TestGraph::open).limit(SNAPSHOTS).toList();
    private long nextId;

    private History(long seed) {
        random = new Random(seed);
    }

    /** An error ends a job, so an earlier snapshot on which the query rightly fails is merged into the next. */
    static List<TestGraph> of(Scenario scenario, long seed) {
        List<TestGraph> snapshots = leadingTo(GraphScript.build(scenario.setup()), seed);
        TestGraph last = snapshots.get(SNAPSHOTS - 1);
        return snapshots.stream()
                .filter(snapshot -> snapshot == last || hasAnswer(scenario, snapshot))
                .toList();
    }

    private static boolean hasAnswer(Scenario scenario, TestGraph graph) {
        if (scenario.expected() instanceof Scenario.Failure) {
            return false;
        }
        try {
            NaiveEvaluator.answer(
                    Binder.bind(scenario.query()), graph, scenario.parameters(), TckTest.NOW, Effort.unlimited());
            return true;
        } catch (EvaluationException | QueryException e) {
            return false;
        }
    }

    private static List<TestGraph> leadingTo(TestGraph graph, long seed) {
        History history = new History(seed);
        List<Row> nodes = List.copyOf(graph.rows(NODES));
        List<Row> relationships = List.copyOf(graph.rows(RELATIONSHIPS));
        nodes.forEach(node -> history.addForGood(NODES, node, nodes));
        relationships.forEach(relationship -> history.addForGood(RELATIONSHIPS, relationship, relationships));
        history.addExtras(nodes, relationships);
        return history.snapshots;
    }

    private void addForGood(String table, Row row, List<Row> others) {
        nextId = Math.max(nextId, row.id() + 1);
        int arrival = random.nextInt(SNAPSHOTS);
        put(table, row, arrival, SNAPSHOTS);
        if (random.nextInt(4) == 0) {
            Row other = pick(others);
            put(table, withId(other, row.id()), random.nextInt(arrival + 1), arrival);
        }
    }

    private void addExtras(List<Row> nodes, List<Row> relationships) {
        List<Row> ends = new ArrayList<>(nodes);
        for (int i = 0; i < EXTRAS; i++) {
            Row model = nodes.isEmpty() ? new Row(0, List.of("Extra"), 0, 0, Map.of()) : pick(nodes);
            ends.add(addForAWhile(NODES, withId(model, nextId++)));
        }
        for (int i = 0; i < EXTRAS; i++) {
            Row model = relationships.isEmpty() ? new Row(0, List.of("EXTRA"), 0, 0, Map.of()) : pick(relationships);
            addForAWhile(
                    RELATIONSHIPS,
                    new Row(
                            nextId++,
                            model.labels(),
                            pick(ends).id(),
                            pick(ends).id(),
                            model.properties()));
        }
    }

    private Row addForAWhile(String table, Row row) {
        int arrival = random.nextInt(SNAPSHOTS - 1);
        put(table, row, arrival, random.nextInt(arrival + 1, SNAPSHOTS));
        return row;
    }

    private void put(String table, Row row, int from, int until) {
        snapshots.subList(from, until).forEach(snapshot -> snapshot.put(table, row));
    }

    private Row pick(List<Row> rows) {
        return rows.get(random.nextInt(rows.size()));
    }

    private static Row withId(Row row, long id) {
        return new Row(id, row.labels(), row.start(), row.end(), row.properties());
    }
}
