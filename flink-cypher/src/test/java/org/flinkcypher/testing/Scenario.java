package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Query;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.testing.RandomExpressions.Feature;

/**
 * A query, a changing graph, and the answer at each snapshot.
 *
 * @param ordered whether the rows of a batch query must come in the expected order
 * @param mustFail whether a failure of the naive evaluator must show. Otherwise a plan may spare itself the failing row
 */
public record Scenario(
        String name,
        String query,
        Map<String, Object> parameters,
        List<Snapshot> snapshots,
        Answers answers,
        boolean ordered,
        boolean mustFail) {
    public static final long EVERY = 1000;

    private static final int ROUNDS = 5;
    private static final int MAX_STEPS = 60_000;

    /** @param rows each followed by its binding, if the graph has bindings; absent where the query fails */
    public record Snapshot(long time, TestGraph graph, Optional<List<List<Object>>> rows) {}

    /** The same for the same seed. */
    public static Scenario random(long seed) {
        return random(seed, false);
    }

    /** With ties under {@code LIMIT} and single shortest paths, so that its rows are just one right answer of several. */
    public static Scenario randomWithOpenChoices(long seed) {
        return random(seed, true);
    }

    private static Scenario random(long seed, boolean openChoices) {
        Dice dice = new Dice(seed);
        while (true) {
            RandomQueries queries = new RandomQueries(dice, openChoices);
            String query = queries.query();
            boolean withBindings = queries.features.contains(Feature.PARAMETER) && dice.percent(75);
            List<TestGraph> history = new RandomGraphs(seed, dice, withBindings).history(ROUNDS);
            Map<String, Object> parameters = withBindings ? Map.of() : Map.of("p", 1L);
            Effort effort = new Effort(MAX_STEPS);
            Optional<List<Snapshot>> snapshots = evaluate(query, parameters, history, effort);
            if (snapshots.isPresent() && (hasRows(snapshots.get()) || dice.percent(15))) {
                return new Scenario(
                        "seed " + seed,
                        query,
                        parameters,
                        snapshots.get(),
                        new Answers(queries.unorderedLists, effort.mergedEquivalents),
                        queries.ordered && !withBindings,
                        queries.failsOnlyInResult);
            }
        }
    }

    /** A given query on a random graph, with lists as bags. Absent where that is too much work for the naive evaluator. */
    public static Optional<Scenario> random(long seed, String query) {
        List<TestGraph> history = new RandomGraphs(seed, new Dice(seed), query.contains("$p")).history(ROUNDS);
        Effort effort = new Effort(MAX_STEPS);
        return evaluate(query, Map.of(), history, effort)
                .map(snapshots -> new Scenario(
                        "seed " + seed,
                        query,
                        Map.of(),
                        snapshots,
                        new Answers(true, effort.mergedEquivalents),
                        false,
                        false));
    }

    public static Scenario of(String query, List<TestGraph> history) {
        List<Snapshot> snapshots =
                evaluate(query, Map.of(), history, Effort.unlimited()).orElseThrow();
        return new Scenario("given graph", query, Map.of(), snapshots, new Answers(false, false), false, true);
    }

    private static boolean hasRows(List<Snapshot> snapshots) {
        return snapshots.stream()
                .anyMatch(snapshot -> !snapshot.rows.orElse(List.of()).isEmpty());
    }

    private static Optional<List<Snapshot>> evaluate(
            String text, Map<String, Object> parameters, List<TestGraph> history, Effort effort) {
        Query query = bind(text);
        List<Snapshot> snapshots = new ArrayList<>();
        for (TestGraph graph : history) {
            long time = snapshots.isEmpty() ? Snapshots.INITIAL : snapshots.size() * EVERY;
            try {
                snapshots.add(new Snapshot(time, graph, Optional.of(answer(query, parameters, graph, time, effort))));
            } catch (EvaluationException e) {
                snapshots.add(new Snapshot(time, graph, Optional.empty()));
            } catch (AssertionError e) {
                throw new AssertionError(text, e);
            } catch (Effort.Spent e) {
                return Optional.empty();
            }
        }
        return Optional.of(snapshots);
    }

    private static Query bind(String text) {
        try {
            return Binder.bind(text);
        } catch (RuntimeException e) {
            throw new AssertionError("Cannot bind " + text, e);
        }
    }

    private static List<List<Object>> answer(
            Query query, Map<String, Object> parameters, TestGraph graph, long time, Effort effort) {
        if (graph.schema().tables(TableSchema.Kind.BINDINGS).isEmpty()) {
            return NaiveEvaluator.answer(query, graph, parameters, time, effort);
        }
        List<List<Object>> rows = new ArrayList<>();
        for (Map<String, Object> binding : graph.bindings()) {
            for (List<Object> row : NaiveEvaluator.answer(query, graph, binding, time, effort)) {
                List<Object> withBinding = new ArrayList<>(row);
                withBinding.add(binding);
                rows.add(withBinding);
            }
        }
        return rows;
    }

    /** Whether another query is sure to run through this scenario's snapshots, at any time. */
    public boolean neverFails(String other) {
        return !other.contains("$")
                && !other.contains("time")
                && evaluate(
                                other,
                                parameters,
                                snapshots.stream().map(Snapshot::graph).toList(),
                                new Effort(MAX_STEPS))
                        .filter(answered -> answered.stream().allMatch(snapshot -> snapshot.rows.isPresent()))
                        .isPresent();
    }

    public boolean readsClock() {
        return query.contains("timestamp()") || query.contains("datetime()");
    }

    public GraphSchema schema() {
        return snapshots.get(0).graph.schema();
    }

    @Override
    public String toString() {
        return name + ": " + query;
    }
}
