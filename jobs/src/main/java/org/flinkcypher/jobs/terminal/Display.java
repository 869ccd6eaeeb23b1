package org.flinkcypher.jobs.terminal;

import java.io.IOException;
import org.flinkcypher.graph.change.ResultMessage;

/** Shows results in the process that started the job. It is called by one thread at a time. */
public interface Display {
    /** The messages of one query come in snapshot order. */
    void show(int query, ResultMessage message) throws IOException;

    /** No more messages are at hand, so what has been shown must reach the reader. */
    default void flush() throws IOException {}

    /** @param whole false where the job failed or was cancelled */
    void finish(boolean whole) throws IOException;
}
