package org.flinkcypher.worker;

import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/** What a worker needs from its surroundings: its place among the workers, and a way to reach them and the result. */
public interface Host {
    Placement placement();

    /** Messages to one peer arrive in the order in which they were sent. It never waits for the peer to read them. */
    void send(int peer, Message message);

    void send(ResultPacket packet);

    /** The next message from a peer, if one has come. */
    @Nullable
    Message poll();

    /** The same, after a short wait. */
    @Nullable
    Message await();

    /** Throws to stop the worker. */
    default void checkCancelled() {}

    /** The index that {@code Step.shared()} describes. */
    default Object sharedIndex(int step) {
        throw new IllegalStateException("Only a resident graph has indexes that threads share");
    }

    /** How many rows all workers together may have on their way to one stage of one worker. */
    default int rowsInFlight() {
        return 1 << 17;
    }

    default void report(int plan, PlanReport report) {
        Placement own = placement();
        for (int subtask = 0; subtask < own.results(); subtask++) {
            send(new ResultPacket(
                    subtask, own.results(), own.worker(), own.workers(), plan, List.of(report.toPart()), null));
        }
    }

    /** Whether a plan that was installed later must let the others run, once it has run for so long. */
    default boolean isTurnOver(long nanos) {
        return nanos > 4_000_000;
    }

    /** Room for state that no checkpoint holds. */
    default ScratchSpace scratch() {
        return new ScratchSpace(Path.of(System.getProperty("java.io.tmpdir")), ValueCodec.INSTANCE);
    }

    /** Which worker this is.
     *
     * @param results the number of subtasks of the result
     */
    record Placement(Shards shards, int worker, int workers, int results) {
        public boolean owns(long key) {
            return shards.subtask(key, workers) == worker;
        }
    }
}
