package org.flinkcypher.jobs.host.rpc;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.rpc.MainThreadValidatorUtil;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FutureUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread of an endpoint. Work runs in the order in which it was posted, from the endpoint's start until its
 * termination has completed, and is refused outside that time.
 */
final class Mailbox implements RpcServer {
    private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

    private enum State {
        STOPPED,
        RUNNING,
        TERMINATING,
        TERMINATED
    }

    private final RpcEndpoint endpoint;
    private final ScheduledExecutorService timer;
    private final Executor replies;
    private final ExecutorService thread;
    private final MainThreadValidatorUtil validator;
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    private volatile State state = State.STOPPED;

    Mailbox(RpcEndpoint endpoint, ScheduledExecutorService timer, Executor replies) {
        this.endpoint = endpoint;
        this.timer = timer;
        this.replies = replies;
        this.thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("rpc-" + endpoint.getEndpointId()));
        this.validator = new MainThreadValidatorUtil(endpoint);
    }

    RpcEndpoint endpoint() {
        return endpoint;
    }

    @Override
    public String getAddress() {
        return DirectRpcService.addressOf(endpoint.getEndpointId());
    }

    @Override
    public String getHostname() {
        return "localhost";
    }

    @Override
    public CompletableFuture<Void> getTerminationFuture() {
        return termination;
    }

    @Override
    public void start() {
        post(() -> {
            if (state == State.STOPPED) {
                state = State.RUNNING;
                try {
                    endpoint.internalCallOnStart();
                } catch (Exception e) {
                    endAfter(CompletableFuture.failedFuture(e));
                }
            }
        });
    }

    @Override
    public void stop() {
        post(() -> {
            if (state == State.RUNNING) {
                state = State.STOPPED;
            }
        });
    }

    void terminate() {
        post(() -> {
            if (state == State.STOPPED) {
                endAfter(FutureUtils.completedVoidFuture());
            } else if (state == State.RUNNING) {
                state = State.TERMINATING;
                try {
                    endAfter(endpoint.internalCallOnStop());
                } catch (RuntimeException e) {
                    endAfter(CompletableFuture.failedFuture(e));
                }
            }
        });
    }

    private void endAfter(CompletableFuture<Void> stopped) {
        FutureUtils.forwardAsync(
                stopped.whenComplete((done, failure) -> {
                    state = State.TERMINATED;
                    thread.shutdown();
                }),
                termination,
                replies);
    }

    @Override
    public void runAsync(Runnable work) {
        post(() -> {
            if (isServing()) {
                work.run();
            }
        });
    }

    @Override
    public void scheduleRunAsync(Runnable work, long delayMillis) {
        Future<?> unused = timer.schedule(() -> runAsync(work), delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public <V> CompletableFuture<V> callAsync(Callable<V> work, Duration timeout) {
        return ask(() -> CompletableFuture.completedFuture(work.call()), timeout);
    }

    /** The answer arrives on another thread, so that what the caller does with it cannot hold up this one. */
    <V> CompletableFuture<V> ask(Callable<CompletableFuture<V>> work, Duration timeout) {
        CompletableFuture<V> answer = new CompletableFuture<>();
        boolean posted = post(() -> {
            try {
                if (isServing()) {
                    FutureUtils.forward(work.call(), answer);
                } else {
                    answer.completeExceptionally(refusal());
                }
            } catch (Throwable e) {
                answer.completeExceptionally(e);
            }
        });
        if (!posted) {
            answer.completeExceptionally(refusal());
        }
        CompletableFuture<V> reply = new CompletableFuture<>();
        FutureUtils.forwardAsync(answer.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS), reply, replies);
        return reply;
    }

    private boolean isServing() {
        return state == State.RUNNING || state == State.TERMINATING;
    }

    private Exception refusal() {
        return state == State.STOPPED
                ? new EndpointNotStartedException(getAddress() + " has not been started")
                : new RecipientUnreachableException("unknown", getAddress(), "a call");
    }

    /** False once the endpoint has terminated. */
    private boolean post(Runnable work) {
        try {
            thread.execute(() -> {
                validator.enterMainThread();
                try {
                    work.run();
                } catch (Throwable e) {
                    LOG.error("Work at {} has failed", getAddress(), e);
                    ExceptionUtils.rethrowIfFatalErrorOrOOM(e);
                } finally {
                    validator.exitMainThread();
                }
            });
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }
}
