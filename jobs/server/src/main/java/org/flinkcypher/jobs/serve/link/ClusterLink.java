package org.flinkcypher.jobs.serve.link;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.apache.flink.core.execution.JobClient;
import org.flinkcypher.cluster.FlinkVersions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's end of the link to a job on a cluster. It attaches again whenever the job has restarted or was out of reach. */
public final class ClusterLink implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterLink.class);
    private static final Duration RETRY = Duration.ofMillis(300);
    private static final int MOST_BYTES_SENT_AT_ONCE = 1 << 20;
    private static final int MOST_COMMANDS_AT_ONCE = 256;

    private final JobClient job;
    private final Peer server;
    private final Runnable onTaken;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("Link to the job %d")
            .build());

    private static final class TakenException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** @param onTaken runs if another server attaches, after which this link is over */
    public ClusterLink(JobClient job, Peer server, Runnable onTaken) {
        this.job = job;
        this.server = server;
        this.onTaken = onTaken;
        threads.execute(this::stayAttached);
    }

    private void stayAttached() {
        while (!threads.isShutdown()) {
            try {
                new Session().run();
            } catch (TakenException taken) {
                onTaken.run();
                return;
            } catch (IOException | ClassNotFoundException lost) {
                LOG.info("The job is out of reach", lost);
                Uninterruptibles.sleepUninterruptibly(RETRY);
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    /** The stream of one session's events, which polls for more as it is read. */
    private final class Session extends InputStream {
        private final UUID id = UUID.randomUUID();
        private final BlockingQueue<Command> commands = new LinkedBlockingQueue<>();
        private InputStream received = InputStream.nullInputStream();
        private volatile boolean hasLostCommands;

        void run() throws IOException, ClassNotFoundException {
            exchange(LinkCall.Kind.OPEN, new byte[0]);
            Future<?> sending = threads.submit(this::sendCommands);
            server.attached(commands::add);
            try (ObjectInputStream events = new ClassLoaderObjectInputStream(Event.class.getClassLoader(), this)) {
                while (!threads.isShutdown()) {
                    server.accept((Event) events.readObject());
                }
            } finally {
                sending.cancel(true);
                server.detached();
            }
        }

        private void sendCommands() {
            try {
                while (true) {
                    List<Command> some = Lists.newArrayList(commands.take());
                    commands.drainTo(some, MOST_COMMANDS_AT_ONCE);
                    send(some);
                }
            } catch (IOException | InterruptedException over) {
                hasLostCommands = true;
            }
        }

        private void send(List<Command> some) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new Wire(bytes).send(new ArrayList<>(some));
            if (bytes.size() > MOST_BYTES_SENT_AT_ONCE && some.size() > 1) {
                send(some.subList(0, some.size() / 2));
                send(some.subList(some.size() / 2, some.size()));
            } else {
                exchange(LinkCall.Kind.SEND, bytes.toByteArray());
            }
        }

        @Override
        public int read() throws IOException {
            return filled().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return length == 0 ? 0 : filled().read(bytes, offset, length);
        }

        private InputStream filled() throws IOException {
            while (received.available() == 0) {
                received = new ByteArrayInputStream(exchange(LinkCall.Kind.POLL, new byte[0]));
                if (hasLostCommands) {
                    throw new IOException("Some commands may not have reached the job");
                }
            }
            return received;
        }

        private byte[] exchange(LinkCall.Kind kind, byte[] content) throws IOException {
            try {
                LinkCall request = new LinkCall(UUID.randomUUID(), id, kind, content);
                LinkCall.Response response = request.unpack(
                        FlinkVersions.send(job, Relay.UID, request).get());
                return switch (response.outcome()) {
                    case DONE -> response.events();
                    case LOST -> throw new IOException("The job has no such session");
                    case TAKEN -> throw new TakenException();
                };
            } catch (InterruptedException | ExecutionException | RuntimeException unreached) {
                throw new IOException(unreached);
            }
        }
    }
}
