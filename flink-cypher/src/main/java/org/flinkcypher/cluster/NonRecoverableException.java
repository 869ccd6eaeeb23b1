package org.flinkcypher.cluster;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** A failure that a restart would only repeat, and for which Flink therefore restarts no job. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public abstract class NonRecoverableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    protected NonRecoverableException(String message, boolean withStackTrace) {
        super(message, null, withStackTrace, withStackTrace);
    }
}
