package org.flinkcypher.jobs.definition;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** A graph definition that is wrong, or does not fit its files. Only a followed folder raises it once a job runs. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class DefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DefinitionException(String message) {
        super(message);
    }

    public DefinitionException(Location at, String message) {
        super(at + ": " + message);
    }
}
