package org.flinkcypher.jobs.output;

import org.flinkcypher.cluster.NonRecoverableException;

/** A command line that asks for something that cannot be done. Flink does not restart a job for it. */
public final class UsageException extends NonRecoverableException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message, /* withStackTrace= */ true);
    }
}
