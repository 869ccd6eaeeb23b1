package org.flinkcypher.flink;

import org.flinkcypher.worker.Message;

/** What a worker sends to the {@link ReturnOperator} beside another, or beside itself. */
sealed interface PeerMessage {
    int subtask();

    record Content(int subtask, Message message) implements PeerMessage {}

    /** A worker's first message to its own return operator, which names the {@link Inbox} that they share. */
    record Greeting(int subtask, String inbox) implements PeerMessage {}
}
