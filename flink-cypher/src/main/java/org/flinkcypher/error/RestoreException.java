package org.flinkcypher.error;

/** A savepoint or checkpoint from which this job cannot go on. The message says what is missing. */
public final class RestoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RestoreException(String message) {
        super(message);
    }
}
