package org.flinkcypher.jobs.output;

/** A command line that asks for something that cannot be done. It is raised before any job starts. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }
}
