package org.flinkcypher.flink;

import org.apache.flink.util.function.RunnableWithException;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.error.RestoreException;

/** Tells Flink which failures a restart would only repeat. */
final class Failures {
    private Failures() {}

    static void withoutRestart(RunnableWithException action) throws Exception {
        try {
            action.run();
        } catch (EvaluationException | RestoreException | IdCollisionException e) {
            throw Tasks.withoutRestart(e);
        }
    }
}
