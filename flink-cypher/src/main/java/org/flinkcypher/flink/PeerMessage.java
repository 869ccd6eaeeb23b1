package org.flinkcypher.flink;

import org.flinkcypher.worker.Message;

/** What a worker sends to the {@link ReturnOperator} beside another, or beside itself. */
sealed interface PeerMessage {
    int subtask();

    record Content(int subtask, Message message) implements PeerMessage {}

    /** A worker's first message to each return operator, which names its {@link Inbox}. */
    record Greeting(int subtask, int sender, String inbox) implements PeerMessage {}

    /** Opens a {@link Shortcut}. */
    record Opening(int subtask, long shortcut) implements PeerMessage {}
}
