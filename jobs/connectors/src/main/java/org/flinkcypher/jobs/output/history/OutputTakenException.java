package org.flinkcypher.jobs.output.history;

import java.io.IOException;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** Ends a job whose output has another writer now. Flink does not restart it, or the two would take turns. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class OutputTakenException extends IOException {
    private static final long serialVersionUID = 1L;

    public OutputTakenException(String output) {
        super("Another job has taken over the " + output
                + ", so this one writes no more. To run both, give each an output of its own.");
    }
}
