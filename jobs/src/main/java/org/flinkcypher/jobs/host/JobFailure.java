package org.flinkcypher.jobs.host;

import org.jspecify.annotations.Nullable;

/** A failure that the host has put into its user's words, with advice that fits the job. */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    JobFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
