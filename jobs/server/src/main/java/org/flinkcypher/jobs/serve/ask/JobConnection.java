package org.flinkcypher.jobs.serve.ask;

import java.io.Closeable;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.Peer;
import org.jspecify.annotations.Nullable;

/** The server's side of the link: turns commands and their replies into calls that wait. */
public final class JobConnection implements Peer, Closeable {
    /** From a random start, so that no query that a checkpoint brings back is taken for a new one. */
    private final AtomicLong ids = new AtomicLong(new SecureRandom().nextLong() >>> 2);

    private final Map<Long, Call> calls = new ConcurrentHashMap<>();
    private final ChangeFeeds feeds = new ChangeFeeds(name -> tell(new Command.StopFollowing(name)));
    private final Runnable onLoaded;

    private volatile @Nullable Consumer<Command> job;
    private volatile boolean isLoaded;

    private static final class Call {
        final CountDownLatch ended = new CountDownLatch(1);
        final Consumer<Event.Reply> listener;
        Event.@Nullable Reply last;

        Call(Consumer<Event.Reply> listener) {
            this.listener = listener;
        }

        synchronized void accept(Event.Reply reply) {
            if (ended.getCount() > 0) {
                listener.accept(reply);
                if (!(reply instanceof Event.Rows)) {
                    last = reply;
                    end();
                }
            }
        }

        synchronized void end() {
            ended.countDown();
        }
    }

    /** @param onLoaded runs whenever the job is found with its graph loaded, after a time without */
    public JobConnection(Runnable onLoaded) {
        this.onLoaded = onLoaded;
    }

    public boolean isLoaded() {
        return isLoaded;
    }

    boolean isAttached() {
        return job != null;
    }

    ChangeFeeds feeds() {
        return feeds;
    }

    long nextId() {
        return ids.incrementAndGet();
    }

    /** For a command that a job which is out of reach does not need. */
    void tell(Command command) {
        Consumer<Command> attached = job;
        if (attached != null) {
            attached.accept(command);
        }
    }

    /**
     * Returns the last reply.
     *
     * @param listener hears all replies, in their order among the job's other events, and none after this returns
     */
    Event.Reply call(LongFunction<Command> command, Patience patience, Consumer<Event.Reply> listener) {
        long id = nextId();
        Call call = new Call(listener);
        calls.put(id, call);
        try {
            Consumer<Command> attached = job;
            if (attached != null) {
                attached.accept(command.apply(id));
                patience.await(millis -> call.ended.await(millis, TimeUnit.MILLISECONDS));
            }
        } catch (Refusal givenUp) {
            tell(new Command.Cancel(id));
            throw givenUp;
        } finally {
            call.end();
            calls.remove(id);
        }
        if (call.last == null) {
            throw unavailable();
        }
        return call.last;
    }

    public static Refusal unavailable() {
        return new Refusal(
                Refusal.Reason.UNAVAILABLE, "The job is starting or restarting, and has not loaded the graph yet.");
    }

    @Override
    public void attached(Consumer<Command> commands) {
        job = commands;
        commands.accept(new Command.Reload());
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Event.Reply reply) {
            Optional.ofNullable(calls.get(reply.id())).ifPresent(call -> call.accept(reply));
        } else if (event instanceof Event.OfFollowed change) {
            feeds.accept(change);
        } else {
            isLoaded = true;
            onLoaded.run();
        }
    }

    @Override
    public void detached() {
        job = null;
        isLoaded = false;
        calls.values().forEach(Call::end);
        feeds.endAll();
    }

    @Override
    public void close() {
        detached();
    }
}
