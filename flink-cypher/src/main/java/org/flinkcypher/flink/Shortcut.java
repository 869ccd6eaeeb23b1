package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.worker.Message;
import org.jspecify.annotations.Nullable;

/**
 * The way to a peer in the same TaskManager, on which messages are neither serialized nor handled by another thread. It holds
 * them back until its {@link PeerMessage.Opening} has come through Flink's network. They so stay behind all that was sent
 * that way before, and a shortcut that is made after a barrier stays behind the barrier.
 */
final class Shortcut {
    private final Inbox inbox;
    private @Nullable List<Message> held = new ArrayList<>();

    Shortcut(Inbox inbox) {
        this.inbox = inbox;
    }

    synchronized void add(Message message) {
        if (held == null) {
            inbox.add(message);
        } else {
            held.add(message);
        }
    }

    synchronized void open() {
        Objects.requireNonNull(held).forEach(inbox::add);
        held = null;
    }
}
