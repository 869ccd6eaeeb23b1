package org.flinkcypher.jobs.serve.bolt;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.IOUtils;
import org.flinkcypher.jobs.serve.ask.Access;
import org.flinkcypher.jobs.serve.ask.OneOffQueries;

/** Listens for Bolt, and gives each connection a thread. */
public final class BoltServer implements Closeable {
    private static final int MOST_CONNECTIONS = 512;

    private final ServerSocket listener;
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(threadsNamed("Bolt timer"));
    private final ExecutorService threads = Executors.newCachedThreadPool(threadsNamed("Bolt %d"));

    public BoltServer(InetSocketAddress address, Access access, OneOffQueries queries) throws IOException {
        listener = new ServerSocket();
        listener.setReuseAddress(true);
        listener.bind(address, MOST_CONNECTIONS);
        threads.execute(() -> accept(access, queries));
    }

    private static ThreadFactory threadsNamed(String name) {
        return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
    }

    public int port() {
        return listener.getLocalPort();
    }

    private void accept(Access access, OneOffQueries queries) {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                if (connections.size() >= MOST_CONNECTIONS) {
                    socket.close();
                } else {
                    connections.add(socket);
                    threads.execute(() -> serve(socket, access, queries));
                }
            } catch (IOException | RejectedExecutionException closedOrOutOfFiles) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
            }
        }
    }

    private void serve(Socket plain, Access access, OneOffQueries queries) {
        // A deadline for the whole greeting, since a timeout on each read would let a trickle of bytes keep the thread.
        Future<?> deadline = timer.schedule(
                () -> IOUtils.closeQuietly(plain), BoltConnection.GREETING_TIME.toMillis(), TimeUnit.MILLISECONDS);
        SSLContext tls = access.tls();
        try (Socket socket = tls == null ? plain : tls.getSocketFactory().createSocket(plain, null, true)) {
            plain.setTcpNoDelay(true);
            plain.setKeepAlive(true);
            new BoltConnection(socket, access.password(), queries, () -> deadline.cancel(false)).run();
        } catch (IOException clientIsGone) {
            // There is nobody to tell.
        } finally {
            deadline.cancel(false);
            connections.remove(plain);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        timer.shutdownNow();
        connections.forEach(IOUtils::closeQuietly);
    }
}
