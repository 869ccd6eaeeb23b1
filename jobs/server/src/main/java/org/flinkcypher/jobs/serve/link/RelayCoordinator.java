package org.flinkcypher.jobs.serve.link;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/** In the JobManager, passes each {@link LinkCall} to the {@link Relay} and its response back. It keeps nothing. */
final class RelayCoordinator implements OperatorCoordinator, CoordinationRequestHandler {
    private final Map<UUID, CompletableFuture<LinkCall.Response>> waiting = new HashMap<>();
    private @Nullable SubtaskGateway relay;

    record Maker(OperatorID operator) implements Provider {
        @Override
        public OperatorID getOperatorId() {
            return operator;
        }

        @Override
        public OperatorCoordinator create(Context context) {
            return new RelayCoordinator();
        }
    }

    @Override
    public synchronized CompletableFuture<CoordinationResponse> handleCoordinationRequest(CoordinationRequest request) {
        LinkCall exchange = (LinkCall) request;
        if (relay == null) {
            return CompletableFuture.completedFuture(
                    exchange.answer(LinkCall.Outcome.LOST).packed());
        }
        CompletableFuture<LinkCall.Response> response = new CompletableFuture<>();
        waiting.put(exchange.id(), response);
        // If it does not arrive, Flink fails the task.
        var unused = relay.sendEvent(exchange);
        return response.thenApply(LinkCall.Response::packed);
    }

    @Override
    public synchronized void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
        LinkCall.Response response = (LinkCall.Response) event;
        Optional.ofNullable(waiting.remove(response.id())).ifPresent(caller -> caller.complete(response));
    }

    @Override
    public synchronized void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
        relay = gateway;
    }

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {
        close();
    }

    @Override
    public synchronized void close() {
        relay = null;
        waiting.forEach((id, caller) -> caller.complete(new LinkCall.Response(id, LinkCall.Outcome.LOST, new byte[0])));
        waiting.clear();
    }

    @Override
    public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state) {
        state.complete(new byte[0]);
    }

    @Override
    public void start() {}

    @Override
    public void notifyCheckpointComplete(long checkpoint) {}

    @Override
    public void resetToCheckpoint(long checkpoint, byte @Nullable [] state) {}

    @Override
    public void subtaskReset(int subtask, long checkpoint) {}
}
