package org.flinkcypher.cluster;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.FlinkVersion;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;

/** What differs between Flink 1.20 and 2. A call that a version lacks fails only when it is reached. */
public final class FlinkVersions {
    private FlinkVersions() {}

    /** Flink 1.20 knows an operator only by this hash of its uid. */
    public static OperatorID operatorId(String uid) {
        return new OperatorID(
                Hashing.murmur3_128().hashString(uid, StandardCharsets.UTF_8).asBytes());
    }

    /** Only Flink 2 saves it. */
    public static Optional<String> uid(OperatorState operator) {
        return isFirst() ? Optional.empty() : operator.getOperatorUid();
    }

    /** Calls the coordinator of an operator of a running job. */
    @SuppressWarnings("unchecked")
    public static CompletableFuture<CoordinationResponse> send(JobClient job, String uid, CoordinationRequest request) {
        if (!isFirst()) {
            return ((CoordinationRequestGateway) job).sendCoordinationRequest(uid, request);
        }
        try {
            return (CompletableFuture<CoordinationResponse>) CoordinationRequestGateway.class
                    .getMethod("sendCoordinationRequest", OperatorID.class, CoordinationRequest.class)
                    .invoke(job, operatorId(uid), request);
        } catch (ReflectiveOperationException failed) {
            return CompletableFuture.failedFuture(failed);
        }
    }

    private static boolean isFirst() {
        return FlinkVersion.current().toString().startsWith("1.");
    }
}
