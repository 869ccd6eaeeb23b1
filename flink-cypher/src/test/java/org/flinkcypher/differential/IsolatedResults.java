package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.store.ShareMerger;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.SimulatedJob;

/** The result stage of a job that goes on while a query fails, with the gathered output of one query. */
final class IsolatedResults implements SimulatedJob.Results {
    private static final Path SCRATCH = Path.of(System.getProperty("java.io.tmpdir"));

    private final Dataflow dataflow;
    private final int wanted;
    private final EmittedResults[] subtasks;
    private final ResultCollector.Listener out;
    private ShareMerger merger;
    private boolean failing;
    private long time = Snapshots.INITIAL;

    IsolatedResults(Dataflow dataflow, int parallelism, int wanted, ResultCollector.Listener out) {
        this.dataflow = dataflow;
        this.wanted = wanted;
        this.out = out;
        subtasks = new EmittedResults[parallelism];
        merger = new ShareMerger(parallelism, SCRATCH);
    }

    /** The last word on the query: that it is failing, or complete through some snapshot. */
    boolean isFailing() {
        return failing;
    }

    long time() {
        return time;
    }

    @Override
    public ResultCollector start(int subtask, StateSpace state) {
        if (subtask == 0) {
            merger = new ShareMerger(subtasks.length, SCRATCH);
        }
        EmittedResults results = new EmittedResults(dataflow, Scenario.EVERY, true, state, new EmittedResults.Output() {
            @Override
            public void emit(int query, ResultMessage message) {
                if (query == wanted) {
                    merger.accept(subtask, message, IsolatedResults.this::take);
                }
            }

            @Override
            public void recovered(int query, long snapshot) {}

            @Override
            public void closedThrough(long snapshot) {}
        });
        if (subtasks[subtask] != null) {
            results.restore(subtasks[subtask].checkpoint(), false);
            results.resume();
        }
        subtasks[subtask] = results;
        return new ResultCollector(dataflow, state, results, results);
    }

    private void take(ResultMessage message) {
        assertThat(message.time()).isGreaterThanOrEqualTo(time);
        time = message.time();
        failing = message instanceof ResultMessage.Failing;
        if (message instanceof ResultMessage.Rows rows) {
            out.rows(wanted, time, rows.rows());
        } else if (message instanceof ResultMessage.Failing failure) {
            assertThat(failure.error().message())
                    .startsWith(dataflow.results().get(wanted).name());
        }
    }
}
