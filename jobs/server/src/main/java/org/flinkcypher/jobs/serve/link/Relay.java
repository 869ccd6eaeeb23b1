package org.flinkcypher.jobs.serve.link;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.operators.coordination.OperatorEventHandler;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * The job's end of the link to a server outside the cluster. It is chained to the operator that has the answers, and so shares
 * its thread. The link needs no port of its own, and is as well guarded as the cluster's REST endpoint.
 */
public final class Relay extends AbstractStreamOperator<ResultBundle>
        implements OneInputStreamOperator<ResultBundle, ResultBundle>, OperatorEventHandler {
    /** Flink puts it into a URL unescaped. */
    static final String UID = "server-link";

    private static final long serialVersionUID = 1L;
    private static final Duration POLL_WAIT = Duration.ofSeconds(1);
    private static final Duration SESSION_TIMEOUT = Duration.ofMinutes(1);
    private static final long MOST_BYTES_WAITING = 2L << 30;

    private final UUID job;
    private final transient OperatorEventGateway coordinator;
    private transient @Nullable Session session;

    private Relay(StreamOperatorParameters<ResultBundle> parameters, UUID job, OperatorEventGateway coordinator) {
        // Flink 1.20 has no constructor that does this.
        processingTimeService = parameters.getProcessingTimeService();
        setup(parameters.getContainingTask(), parameters.getStreamConfig(), parameters.getOutput());
        this.job = job;
        this.coordinator = coordinator;
    }

    /** Passes the stream on as it is. */
    public static DataStream<ResultBundle> after(DataStream<ResultBundle> answers, UUID job) {
        if (!answers.getExecutionEnvironment().isChainingEnabled()) {
            throw new UsageException("On a cluster, serve needs pipeline.operator-chaining.enabled.");
        }
        return answers.transform("Server link", answers.getType(), new Factory(job))
                .uid(UID)
                .forceNonParallel();
    }

    @Override
    public void open() {
        long millis = POLL_WAIT.toMillis();
        // The task ends the timer, and fails if it throws.
        var unused = getProcessingTimeService().scheduleWithFixedDelay(now -> tick(), millis, millis);
    }

    @Override
    public void processElement(StreamRecord<ResultBundle> element) {
        output.collect(element);
    }

    @Override
    public void handleOperatorEvent(OperatorEvent event) {
        LinkCall exchange = (LinkCall) event;
        try {
            if (exchange.kind() == LinkCall.Kind.OPEN) {
                end(LinkCall.Outcome.TAKEN);
                session = new Session(exchange);
                Endpoints.job(job).orElseThrow().attach(session);
            } else if (session == null || !session.id.equals(exchange.session())) {
                coordinator.sendEventToCoordinator(
                        exchange.answer(session == null ? LinkCall.Outcome.LOST : LinkCall.Outcome.TAKEN));
            } else {
                session.handle(exchange);
            }
        } catch (IOException | ClassNotFoundException e) {
            ExceptionUtils.rethrow(e);
        }
    }

    private void tick() throws IOException {
        if (session != null
                && (session.outbox.size() > MOST_BYTES_WAITING
                        || System.nanoTime() - session.heardAt > SESSION_TIMEOUT.toNanos())) {
            end(LinkCall.Outcome.LOST);
            Endpoints.job(job).ifPresent(service -> service.attach(null));
        } else if (session != null) {
            session.answerPoll();
        }
    }

    private void end(LinkCall.Outcome outcome) throws IOException {
        if (session != null) {
            if (session.poll != null) {
                coordinator.sendEventToCoordinator(session.poll.answer(outcome));
            }
            session.outbox.close();
            session = null;
        }
    }

    @Override
    public void close() throws Exception {
        if (session != null) {
            session.outbox.close();
            session = null;
        }
        super.close();
    }

    private final class Session implements Peer {
        final UUID id;
        final LinkCall opening;
        final Outbox outbox = new Outbox(Tasks.scratchFolder(Relay.this));
        final Wire events = new Wire(new BufferedOutputStream(outbox));
        Consumer<Command> commands = command -> {};
        long heardAt = System.nanoTime();

        @Nullable
        LinkCall poll;

        Session(LinkCall opening) throws IOException {
            this.opening = opening;
            id = opening.session();
        }

        void handle(LinkCall exchange) throws IOException, ClassNotFoundException {
            heardAt = System.nanoTime();
            if (exchange.kind() == LinkCall.Kind.SEND) {
                List<Command> sent = InstantiationUtil.deserializeObject(exchange.commands(), getUserCodeClassloader());
                sent.forEach(commands);
                coordinator.sendEventToCoordinator(exchange.answer(LinkCall.Outcome.DONE));
            } else {
                poll = exchange;
                if (outbox.size() > 0) {
                    answerPoll();
                }
            }
        }

        void answerPoll() throws IOException {
            if (poll != null) {
                coordinator.sendEventToCoordinator(
                        new LinkCall.Response(poll.id(), LinkCall.Outcome.DONE, outbox.take()));
                poll = null;
            }
        }

        @Override
        public void attached(Consumer<Command> service) {
            commands = service;
            coordinator.sendEventToCoordinator(opening.answer(LinkCall.Outcome.DONE));
        }

        @Override
        public void accept(Event event) {
            try {
                if (session == this) {
                    events.send(event);
                    if (!(event instanceof Event.Rows || event instanceof Event.Changes)) {
                        answerPoll();
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void detached() {}
    }

    private static final class Factory extends AbstractStreamOperatorFactory<ResultBundle>
            implements OneInputStreamOperatorFactory<ResultBundle, ResultBundle>,
                    CoordinatedOperatorFactory<ResultBundle> {
        private static final long serialVersionUID = 1L;
        private final UUID job;

        Factory(UUID job) {
            this.job = job;
        }

        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        public <T extends StreamOperator<ResultBundle>> T createStreamOperator(
                StreamOperatorParameters<ResultBundle> parameters) {
            OperatorID operator = parameters.getStreamConfig().getOperatorID();
            Relay relay = new Relay(
                    parameters, job, parameters.getOperatorEventDispatcher().getOperatorEventGateway(operator));
            parameters.getOperatorEventDispatcher().registerEventHandler(operator, relay);
            return (T) relay;
        }

        @Override
        public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID operator) {
            return new RelayCoordinator.Maker(operator);
        }

        @Override
        public Class<Relay> getStreamOperatorClass(ClassLoader classes) {
            return Relay.class;
        }
    }
}
