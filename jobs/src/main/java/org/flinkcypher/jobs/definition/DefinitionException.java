package org.flinkcypher.jobs.definition;

/** A graph definition that is wrong, or does not fit its files. It is raised before any job starts. */
public final class DefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DefinitionException(String message) {
        super(message);
    }

    public DefinitionException(Location at, String message) {
        super(at + ": " + message);
    }
}
