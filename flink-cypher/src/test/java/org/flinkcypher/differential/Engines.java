package org.flinkcypher.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.local.ResidentGraph;
import org.flinkcypher.local.TableReader;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.Answers;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.Scenario.Snapshot;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.TestGraph;

/** Runs a scenario in every mode, with and without the fast operators, and compares every snapshot. */
final class Engines {
    /** Fails while the number of nodes is odd. */
    private static final String FLAKY = "MATCH (n) WITH count(*) AS nodes RETURN 1 / (1 - nodes % 2) AS one";

    private final Scenario scenario;

    /** Planned into the same job before the query, or asked of the same resident graph, to share operators with it. */
    private final List<String> companions;

    private final Dice dice;
    private String setting = "";
    private Snapshot current;

    private Engines(Scenario scenario, List<String> companions) {
        this.companions = companions;
        this.scenario = scenario;
        this.dice = new Dice(scenario.name().hashCode());
        this.current = scenario.snapshots().get(0);
    }

    /** All that is needed to see the first fault again, if there is one. */
    static Optional<String> fault(Scenario scenario, List<String> companions) {
        Engines engines = new Engines(scenario, companions);
        try {
            for (boolean fast : List.of(false, true)) {
                engines.runBatch(fast);
                engines.runContinuous(fast, 1);
                engines.runContinuous(fast, 3);
                engines.runResident(fast);
            }
            engines.runInstalled();
            if (engines.dice.percent(10)
                    || scenario.snapshots().stream()
                            .anyMatch(snapshot -> snapshot.rows().isEmpty())) {
                engines.runThroughErrors();
            }
            return Optional.empty();
        } catch (RuntimeException | AssertionError e) {
            return Optional.of(engines.report(e));
        }
    }

    /** The scenario with a batch query's exact answers, list order and all, in place of its own. */
    static Scenario withBatchAnswers(Scenario scenario) {
        Engines engines = new Engines(scenario, List.of());
        List<Snapshot> snapshots = new ArrayList<>();
        for (Snapshot snapshot : scenario.snapshots()) {
            Output output = new Output(0);
            engines.runOnce(engines.plan(Mode.BATCH, true, snapshot.time()), 1, snapshot.graph(), output);
            List<List<Object>> rows = output.changes.stream()
                    .flatMap(change -> Collections.nCopies((int) change.weight, change.row).stream())
                    .toList();
            snapshots.add(new Snapshot(snapshot.time(), snapshot.graph(), Optional.of(rows)));
        }
        return new Scenario(
                scenario.name(),
                scenario.query(),
                scenario.parameters(),
                snapshots,
                new Answers(false, false),
                scenario.ordered(),
                true);
    }

    private String report(Throwable fault) {
        int index = scenario.snapshots().indexOf(current);
        String before = index == 0
                ? ""
                : "\nbefore:\n" + scenario.snapshots().get(index - 1).graph();
        List<StackTraceElement> trace = List.of(fault.getStackTrace());
        return scenario + "\n" + setting + ", snapshot " + index + ": " + fault + " at "
                + trace.subList(0, Math.min(6, trace.size())) + "\ngraph:\n" + current.graph() + before
                + (companions.isEmpty() ? "" : "\nrun with: " + companions);
    }

    private Dataflow plan(Mode mode, boolean fast, long now, NamedQuery... others) {
        PlanOptions options = new PlanOptions(mode, scenario.parameters(), now, Scenario.EVERY, fast);
        List<NamedQuery> queries = new ArrayList<>();
        companions.forEach(text -> queries.add(new NamedQuery("companion" + queries.size(), text)));
        queries.add(new NamedQuery("query", scenario.query()));
        queries.addAll(List.of(others));
        return Planner.plan(queries, scenario.schema(), options);
    }

    private void runBatch(boolean fast) {
        Dataflow dataflow = null;
        for (Snapshot snapshot : scenario.snapshots()) {
            int parallelism = dice.pick(1, 3);
            begin(snapshot, Mode.BATCH, fast, parallelism);
            dataflow = (dataflow == null || scenario.readsClock()) ? plan(Mode.BATCH, fast, snapshot.time()) : dataflow;
            Output output = new Output(companions.size());
            Dataflow planned = dataflow;
            if (completes(() -> runOnce(planned, parallelism, snapshot.graph(), output))) {
                compare(output, Snapshots.INITIAL, scenario.ordered());
            }
        }
    }

    private void runOnce(Dataflow dataflow, int parallelism, TestGraph graph, Output output) {
        SimulatedJob job = SimulatedJob.unruly(dataflow, parallelism, dice, output);
        feed(job, dataflow, Snapshots.INITIAL, new TestGraph(scenario.schema()), graph);
        job.closeThrough(Snapshots.INITIAL);
    }

    /** Where nothing fails, snapshots are often closed several at a time. */
    private void runContinuous(boolean fast, int parallelism) {
        begin(scenario.snapshots().get(0), Mode.CONTINUOUS, fast, parallelism);
        Dataflow dataflow = plan(Mode.CONTINUOUS, fast, 0);
        Output output = new Output(companions.size());
        SimulatedJob job = SimulatedJob.unruly(dataflow, parallelism, dice, output);
        boolean pipelined = dice.percent(40)
                && scenario.snapshots().stream()
                        .allMatch(snapshot -> snapshot.rows().isPresent());
        TestGraph before = new TestGraph(scenario.schema());
        for (Snapshot snapshot : scenario.snapshots()) {
            current = snapshot;
            feed(job, dataflow, snapshot.time(), before, snapshot.graph());
            before = snapshot.graph();
            if (!pipelined) {
                if (!completes(() -> job.closeThrough(snapshot.time()))) {
                    return;
                }
                compare(output, snapshot.time(), false);
            }
        }
        job.closeThrough(current.time());
        for (Snapshot snapshot : scenario.snapshots()) {
            current = snapshot;
            compare(output, snapshot.time(), false);
        }
    }

    /** Beside a query that fails at other times, and a twin that shares all its steps. */
    private void runThroughErrors() {
        boolean fast = dice.percent(50);
        int parallelism = dice.pick(1, 2, 3, 8);
        begin(scenario.snapshots().get(0), Mode.CONTINUOUS, fast, parallelism);
        setting += ", through errors";
        Dataflow dataflow = plan(
                Mode.CONTINUOUS, fast, 0, new NamedQuery("flaky", FLAKY), new NamedQuery("twin", scenario.query()));
        Output output = new Output(companions.size());
        IsolatedResults results = new IsolatedResults(dataflow, parallelism, companions.size(), output);
        SimulatedJob job = SimulatedJob.unruly(dataflow, parallelism, dice, results);
        TestGraph before = new TestGraph(scenario.schema());
        for (Snapshot snapshot : scenario.snapshots()) {
            current = snapshot;
            feed(job, dataflow, snapshot.time(), before, snapshot.graph());
            before = snapshot.graph();
            int shown = output.changes.size();
            job.closeThrough(snapshot.time());
            if (snapshot.rows().isPresent() || scenario.mustFail()) {
                require(results.isFailing(), snapshot.rows().isEmpty());
            }
            if (results.isFailing()) {
                require(output.changes.size(), shown);
            } else {
                require(results.time(), snapshot.time());
                compare(output, snapshot.time(), false);
            }
        }
    }

    /** Installed in a job that is under way, both to follow the graph and to answer once, while others come and go. */
    private void runInstalled() {
        boolean fast = dice.percent(70);
        int parallelism = dice.pick(1, 2, 3);
        begin(scenario.snapshots().get(0), Mode.CONTINUOUS, fast, parallelism);
        setting += ", installed";
        PlanOptions options = new PlanOptions(Mode.CONTINUOUS, scenario.parameters(), 0, Scenario.EVERY, fast);
        NamedQuery query = new NamedQuery("query", scenario.query());
        Dataflow graph = Planner.planKeepingGraph(List.of(), scenario.schema(), options);
        Dataflow following = Planner.planOverKeptGraph(query, scenario.schema(), options);
        SimulatedJob job = SimulatedJob.unruly(graph, parallelism, dice, new Output(0));
        List<Snapshot> snapshots = scenario.snapshots().stream()
                .takeWhile(snapshot -> snapshot.rows().isPresent())
                .toList();
        if (snapshots.isEmpty()) {
            return;
        }
        Snapshot first = dice.of(snapshots);
        Output followed = new Output(0);
        Output once = new Output(0);
        Output held = new Output(0);
        Dataflow answering = Planner.planOverKeptGraph(
                query, scenario.schema(), new PlanOptions(Mode.BATCH, scenario.parameters(), first.time(), 0, fast));
        TestGraph before = new TestGraph(scenario.schema());
        int passing = 0;
        for (Snapshot snapshot : snapshots) {
            feed(job, graph, snapshot.time(), before, snapshot.graph());
            before = snapshot.graph();
            job.startClosing(snapshot.time());
            if (passing > 0) {
                job.drop(passing);
            }
            passing = dice.percent(30) ? job.install(following, true, new Output(0)) : 0;
            if (snapshot == first) {

                job.install(following, true, followed);
                job.install(answering, false, once);
                job.hold();
            }
        }
        job.install(answering, false, first.time(), held);
        job.closeThrough(snapshots.get(snapshots.size() - 1).time());
        job.close();
        current = first;
        compare(once, first.time(), scenario.ordered());
        compare(held, first.time(), scenario.ordered());
        for (Snapshot snapshot : snapshots.subList(snapshots.indexOf(first), snapshots.size())) {
            current = snapshot;
            compare(followed, snapshot.time(), false);
        }
    }

    private void runResident(boolean fast) {
        int parallelism = dice.pick(1, 3);
        begin(dice.of(scenario.snapshots()), Mode.RESIDENT, fast, parallelism);
        TestGraph graph = current.graph();
        TableReader reader = (tables, rows) ->
                IntStream.range(0, tables.size()).forEach(table -> rows.accept(table, graph.batch(tables.get(table))));
        Output output = new Output(companions.size());
        try (ResidentGraph resident = new ResidentGraph(scenario.schema(), reader, parallelism, fast)) {
            companions.forEach(text -> resident.execute(text, scenario.parameters(), current.time()));
            if (current.rows().isPresent() && dice.percent(50)) {
                // The next run finds its plan, and as a rule takes one thread.
                resident.execute(scenario.query(), scenario.parameters(), current.time());
            }
            if (completes(() -> resident.execute(scenario.query(), scenario.parameters(), current.time())
                    .rows()
                    .forEach(rows -> output.rows(companions.size(), Snapshots.INITIAL, rows)))) {
                compare(output, Snapshots.INITIAL, scenario.ordered());
            }
        }
    }

    private void begin(Snapshot snapshot, Mode mode, boolean fast, int parallelism) {
        current = snapshot;
        setting = mode + (fast ? ", fast" : ", general") + ", parallelism " + parallelism;
    }

    /** In any order of tables, whole or a row at a time. */
    private void feed(SimulatedJob job, Dataflow dataflow, long time, TestGraph before, TestGraph after) {
        int tables = dataflow.tables().size();
        int first = dice.below(Math.max(1, tables));
        for (int i = 0; i < tables; i++) {
            int table = (first + i) % tables;
            Batch changes = after.changesSince(before, dataflow.tables().get(table));
            if (dice.percent(25)) {
                IntStream.range(0, changes.size())
                        .forEach(row -> job.change(time, table, changes.gather(new int[] {row}, 1)));
            } else if (!changes.isEmpty()) {
                job.change(time, table, changes);
            }
            if (time == Snapshots.INITIAL) {
                job.endTable(table);
            }
        }
    }

    private boolean completes(Runnable run) {
        try {
            run.run();
        } catch (EvaluationException e) {
            if (current.rows().isPresent()) {
                throw e;
            }
            return false;
        }
        if (current.rows().isEmpty() && scenario.mustFail()) {
            throw new AssertionError("The query should have failed");
        }
        return true;
    }

    private void compare(Output output, long through, boolean inOrder) {
        if (current.rows().isEmpty()) {
            return;
        }
        List<List<Object>> expected = current.rows().get();
        Map<String, Long> got = new TreeMap<>();
        List<String> sequence = new ArrayList<>();
        for (Change change : output.changes) {
            if (change.time <= through) {
                String row = scenario.answers().row(change.row);
                got.merge(row, change.weight, (a, b) -> a + b == 0 ? null : a + b);
                IntStream.range(0, inOrder ? (int) change.weight : 0).forEach(copy -> sequence.add(row));
            }
        }
        require(got, scenario.answers().bag(expected));
        if (inOrder) {
            require(sequence, expected.stream().map(scenario.answers()::row).toList());
        }
    }

    private static void require(Object got, Object expected) {
        if (!got.equals(expected)) {
            throw new AssertionError("\n     got " + got + "\nexpected " + expected + "\n");
        }
    }

    private record Change(long time, List<Object> row, long weight) {}

    private static final class Output implements ResultCollector.Listener {
        final List<Change> changes = new ArrayList<>();
        private final int wanted;

        Output(int wanted) {
            this.wanted = wanted;
        }

        @Override
        public void rows(int query, long time, Batch rows) {
            if (time != Snapshots.INITIAL && time % Scenario.EVERY != 0) {
                throw new AssertionError("There is no snapshot at " + time);
            }
            IntStream.range(0, query == wanted ? rows.size() : 0)
                    .forEach(row -> changes.add(new Change(time, rows.row(row), rows.weight(row))));
        }

        @Override
        public void closedThrough(long time) {}
    }
}
