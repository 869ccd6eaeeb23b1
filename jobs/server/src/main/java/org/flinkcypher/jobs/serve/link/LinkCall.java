package org.flinkcypher.jobs.serve.link;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;

/**
 * One call of a server through a cluster's REST endpoint, which the JobManager passes on to the {@link Relay}.
 *
 * @param session chosen by the server at each attaching
 * @param commands for {@link Kind#SEND}
 */
record LinkCall(UUID id, UUID session, Kind kind, byte[] commands) implements CoordinationRequest, OperatorEvent {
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
    record Response(UUID id, Outcome outcome, byte[] events) implements OperatorEvent {
        /** Flink's REST client reads a response without the job's classes, so it travels as one of Flink's own. */
        CoordinationResponse packed() {
            byte[] framed = Bytes.concat(Ints.toByteArray(events.length), events);
            return new CollectCoordinationResponse(outcome.name(), 0, List.of(framed));
        }
    }

    Response unpack(CoordinationResponse packed) throws IOException {
        CollectCoordinationResponse parts = (CollectCoordinationResponse) packed;
        return new Response(
                id,
                Outcome.valueOf(parts.getVersion()),
                parts.getResults(BytePrimitiveArraySerializer.INSTANCE).get(0));
    }

    Response answer(Outcome outcome) {
        return new Response(id, outcome, new byte[0]);
    }
}
