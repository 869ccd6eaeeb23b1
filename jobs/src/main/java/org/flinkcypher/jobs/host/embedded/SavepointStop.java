package org.flinkcypher.jobs.host.embedded;

import com.google.common.collect.Streams;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.flinkcypher.cluster.Causes;

/**
 * Stops an embedded job with a savepoint.
 *
 * <p>A task whose input has ended closes when the next checkpoint completes. A stop that meets such a task as it closes
 * fails the whole job, so it cannot be tried again. We therefore take checkpoints until those tasks are gone, and only
 * then stop.
 *
 * @param reading how many subtasks of finite sources have not reached their end
 */
record SavepointStop(
        MiniCluster cluster, JobClient job, CompletableFuture<?> end, FiniteTasks finite, LongSupplier reading) {
    private static final long POLL_MILLIS = 20;
    private static final int MOST_FAILURES = 10;
    private static final Set<ExecutionState> STARTED = Set.of(ExecutionState.RUNNING, ExecutionState.FINISHED);

    /**
     * @return the savepoint, or nothing if the job has reached its own end first
     * @throws ExecutionException if the job fails, or no savepoint can be taken
     */
    Optional<String> into(String folder) throws InterruptedException, ExecutionException {
        ExecutionException refused = null;
        for (int failures = 0; !end.isDone() && failures < MOST_FAILURES; Thread.sleep(POLL_MILLIS)) {
            try {
                AccessExecutionGraph graph =
                        cluster.getExecutionGraph(job.getJobID()).get();
                if (!hasStarted(graph)) {
                    continue;
                }
                if (finite.anyIsEnding(graph, reading.getAsLong())) {
                    cluster.triggerCheckpoint(job.getJobID()).get();
                } else {
                    String savepoint = job.stopWithSavepoint(false, folder, SavepointFormatType.CANONICAL)
                            .get();
                    end.get();
                    return Optional.of(savepoint);
                }
            } catch (ExecutionException failed) {
                refused = failed;
                failures++;
            }
        }
        if (refused != null && (!end.isDone() || failedByTheStop())) {
            throw refused;
        }
        end.get();
        return Optional.empty();
    }

    /** The job's own failure then says only that the stop failed, and the stop's says why. */
    private boolean failedByTheStop() {
        return end.handle((result, failure) -> failure != null
                        && Causes.of(failure).stream()
                                .anyMatch(cause ->
                                        String.valueOf(cause.getMessage()).contains("Stop-with-savepoint")))
                .join();
    }

    private static boolean hasStarted(AccessExecutionGraph graph) {
        return graph.getState() == JobStatus.RUNNING
                && Streams.stream(graph.getAllExecutionVertices())
                        .allMatch(task -> STARTED.contains(task.getExecutionState()));
    }
}
