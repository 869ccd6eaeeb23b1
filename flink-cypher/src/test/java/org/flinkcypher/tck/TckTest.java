package org.flinkcypher.tck;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every read-only scenario in process: as one snapshot, and with its graph arriving over several. */
class TckTest {
    /** Another seed gives other histories and parallelisms. An odd one also turns the fast operators off. */
    private static final long SEED = Long.getLong("tck.seed", 0);

    private static final long EVERY = 1000;
    static final long NOW = 1_700_000_000_000L;

    private static List<Scenario> scenarios;

    @BeforeAll
    static void readScenarios() throws IOException {
        scenarios = Features.readOnlyScenarios();
        assertThat(scenarios).hasSize(3527);
    }

    @ParameterizedTest
    @EnumSource(names = {"BATCH", "CONTINUOUS"})
    void onlyTheListedScenariosFailAndNoneWithAWrongAnswer(Mode mode) throws IOException {
        Set<String> listed = KnownFailures.in(mode);
        assertThat(scenarios).extracting(Scenario::id).containsAll(listed);
        List<String> surprises = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            surprise(scenario, mode, listed.contains(scenario.id()))
                    .ifPresent(surprise -> surprises.add(scenario + "\n" + scenario.query() + "\n" + surprise));
        }
        assertThat(String.join("\n\n", surprises))
                .as("%d surprises", surprises.size())
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("org.flinkcypher.tck.Features#extensions")
    void anExtensionPassesInBothModes(Scenario scenario) {
        for (Mode mode : List.of(Mode.BATCH, Mode.CONTINUOUS)) {
            assertThat(surprise(scenario, mode, false))
                    .as("%s %s", scenario, mode)
                    .isEmpty();
        }
    }

    private static Optional<String> surprise(Scenario scenario, Mode mode, boolean listed) {
        Outcome outcome;
        try {
            outcome = Outcome.of(() -> run(scenario, mode));
        } catch (RuntimeException | AssertionError crash) {
            return Optional.of(Throwables.getStackTraceAsString(crash));
        }
        Optional<String> difference = outcome.difference(scenario.expected());
        if (listed && difference.isEmpty()) {
            return Optional.of("passes: take it out of failing.txt");
        }
        return listed && outcome instanceof Outcome.Raised ? Optional.empty() : difference;
    }

    private static Outcome.Answer run(Scenario scenario, Mode mode) {
        long seed = SEED * 1_000_003 + scenario.id().hashCode();
        Dataflow dataflow = Planner.plan(
                List.of(new NamedQuery(scenario.id(), scenario.query())),
                TestGraph.OPEN,
                new PlanOptions(mode, scenario.parameters(), NOW, EVERY, SEED % 2 == 0));
        List<TestGraph> snapshots =
                mode == Mode.BATCH ? List.of(GraphScript.build(scenario.setup())) : History.of(scenario, seed);
        ResultRows result = new ResultRows();
        SimulatedJob job = SimulatedJob.plain(dataflow, 1 + Math.floorMod(seed, 3), result);
        TestGraph earlier = TestGraph.open();
        for (int i = 0; i < snapshots.size(); i++) {
            long time = i == 0 ? Snapshots.INITIAL : NOW + i * EVERY;
            job.change(time, earlier, snapshots.get(i));
            job.closeThrough(time);
            earlier = snapshots.get(i);
        }
        return new Outcome.Answer(dataflow.results().get(0).columns(), result.rows(), mode == Mode.BATCH);
    }
}
