package org.flinkcypher.flink;

import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.flinkcypher.worker.Message;
import org.jspecify.annotations.Nullable;

/** The queue in the JVM through which a {@link ReturnOperator} hands messages to its worker. */
final class Inbox implements AutoCloseable {
    private static final Map<String, Inbox> OPEN = new ConcurrentHashMap<>();
    private static final long WAIT_MILLIS = 50;

    private final String name = UUID.randomUUID().toString();
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private final Runnable wake;

    /** @param wake is called, by any thread, after each message */
    Inbox(Runnable wake) {
        this.wake = wake;
        OPEN.put(name, this);
    }

    static Optional<Inbox> named(String name) {
        return Optional.ofNullable(OPEN.get(name));
    }

    String name() {
        return name;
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
            throw new CancelTaskException(e);
        }
    }

    @Override
    public void close() {
        OPEN.remove(name);
    }
}
