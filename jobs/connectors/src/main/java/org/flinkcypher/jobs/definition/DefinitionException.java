package org.flinkcypher.jobs.definition;

import org.flinkcypher.cluster.NonRecoverableException;

/** A graph definition that is wrong, or does not fit its files. Only a followed folder raises it once a job runs. */
public final class DefinitionException extends NonRecoverableException {
    private static final long serialVersionUID = 1L;

    public DefinitionException(String message) {
        super(message, /* withStackTrace= */ true);
    }

    public DefinitionException(Location at, String message) {
        this(at + ": " + message);
    }
}
