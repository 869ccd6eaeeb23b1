package org.flinkcypher.jobs.source.cell;

import org.flinkcypher.cluster.NonRecoverableException;

/** Data that cannot be read. Flink does not restart a job for it, since the same record would come again. */
public final class BadDataException extends NonRecoverableException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_LENGTH = 80;
    private static final String COLUMN = "column ";

    /** Carries no stack trace: the fault is not in our code, and dead letters may be many. */
    public BadDataException(String message) {
        super(message, /* withStackTrace= */ false);
    }

    /** The same fault, led by where it stands, such as a file and line. */
    public BadDataException at(String place) {
        String message = String.valueOf(getMessage());
        return new BadDataException(place + (message.startsWith(COLUMN) ? ", " : ": ") + message);
    }

    /** The same fault, led by its column. */
    public BadDataException in(String column) {
        return new BadDataException(COLUMN + quote(column) + ": " + getMessage());
    }

    /** A value for a message: in quotes, cut short, and without control characters. */
    public static String quote(Object value) {
        String text = String.valueOf(value);
        String shown = text.length() > SHOWN_LENGTH ? text.substring(0, SHOWN_LENGTH) + "..." : text;
        return "'" + shown.replaceAll("[\\p{Cc}\\uFFFF]", "?") + "'";
    }
}
