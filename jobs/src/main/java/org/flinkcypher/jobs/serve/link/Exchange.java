package org.flinkcypher.jobs.serve.link;

import java.util.UUID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/**
 * One call of a server through a cluster's REST endpoint, which the JobManager passes on to the {@link Relay}.
 *
 * @param session chosen by the server at each attaching
 * @param commands for {@link Kind#SEND}
 */
record Exchange(UUID id, UUID session, Kind kind, byte[] commands) implements CoordinationRequest, OperatorEvent {
    enum Kind {
        OPEN,
        SEND,
        /** It is answered when there are events, or after a second without. */
        POLL
    }

    enum Outcome {
        DONE,
        /** The job is not running, or has forgotten the session. */
        LOST,
        /** Another server has attached since. */
        TAKEN
    }

    /** @param events the next bytes of their stream */
    record Response(UUID id, Outcome outcome, byte[] events) implements CoordinationResponse, OperatorEvent {}

    Response answer(Outcome outcome) {
        return new Response(id, outcome, new byte[0]);
    }
}
