package org.flinkcypher.jobs.output;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** A command line that asks for something that cannot be done. Flink does not restart a job for it. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }
}
