package org.flinkcypher.jobs.terminal;

import java.io.IOException;

/** Whoever read standard output has gone, as {@code head} does when it has enough. That is no failure. */
public final class ClosedOutputException extends IOException {
    private static final long serialVersionUID = 1L;

    ClosedOutputException() {
        super("Standard output was closed");
    }
}
