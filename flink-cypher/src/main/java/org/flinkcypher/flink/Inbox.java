package org.flinkcypher.flink;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.worker.Message;
import org.jspecify.annotations.Nullable;

/** The queue in the JVM through which a {@link ReturnOperator} or a {@link Shortcut} hands messages to a worker. */
final class Inbox implements AutoCloseable {
    private static final Map<String, Inbox> OPEN = new ConcurrentHashMap<>();
    private static final long WAIT_MILLIS = 50;

    private final String name = UUID.randomUUID().toString();
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final Runnable wake;

    private final Object taskManager;
    private final Map<Integer, Inbox> neighbours = new ConcurrentHashMap<>();
    private final Map<Long, Shortcut> unopened = new ConcurrentHashMap<>();
    private final AtomicLong shortcuts = new AtomicLong();

    /**
     * @param taskManager any object that each TaskManager has one of
     * @param wake is called, by any thread, after each message
     */
    Inbox(Object taskManager, Runnable wake) {
        this.taskManager = taskManager;
        this.wake = wake;
        OPEN.put(name, this);
    }

    static Optional<Inbox> named(String name) {
        return Optional.ofNullable(OPEN.get(name));
    }

    String name() {
        return name;
    }

    void meet(int peer, String itsInbox) {
        named(itsInbox)
                .filter(other -> other.taskManager == taskManager)
                .ifPresent(other -> neighbours.put(peer, other));
    }

    /** The inbox of a peer that is known to be in this TaskManager. */
    @Nullable
    Inbox neighbour(int peer) {
        return neighbours.get(peer);
    }

    /** Returns the number by which to {@link #open} it. */
    long expect(Shortcut shortcut) {
        long number = shortcuts.incrementAndGet();
        unopened.put(number, shortcut);
        return number;
    }

    void open(long shortcut) {
        Objects.requireNonNull(unopened.remove(shortcut)).open();
    }

    void add(Message message) {
        messages.add(message);
        wake.run();
    }

    @Nullable
    Message poll() {
        return messages.poll();
    }

    @Nullable
    Message await() {
        try {
            return messages.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Tasks.cancellation();
        }
    }

    @Override
    public void close() {
        OPEN.remove(name);
    }
}
