package org.flinkcypher.jobs.serve.link;

import java.util.function.Consumer;

/** A server as its job sees it. One thread at a time calls it. */
public interface Peer {
    /** Commands can now go this way, from any thread. */
    void attached(Consumer<Command> job);

    void accept(Event event);

    /** The job has stopped or cannot be reached. It has forgotten all that it was asked. */
    void detached();
}
