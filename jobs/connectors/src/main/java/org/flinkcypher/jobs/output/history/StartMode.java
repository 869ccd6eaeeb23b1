package org.flinkcypher.jobs.output.history;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a job enters its outputs.
 *
 * @param checkpoint the id of the checkpoint that it resumes from, or null for a fresh start
 */
public record StartMode(Policy policy, @Nullable Long checkpoint) implements Serializable {
    /** What happens if an output does not hold exactly what the job has written. */
    public enum Policy {
        REFUSE,
        /** A fresh start reads the output, and writes the difference. */
        RECONCILE,
        /** The job writes after whatever is there. */
        APPEND,
        /** For reports and one-off answers, which need not add up: rows of others are no obstacle, nor are missing ones. */
        LOG
    }

    public static final StartMode LOG = new StartMode(Policy.LOG, null);

    public boolean resumes() {
        return checkpoint != null;
    }
}
