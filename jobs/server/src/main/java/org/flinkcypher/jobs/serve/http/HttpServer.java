package org.flinkcypher.jobs.serve.http;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.flinkcypher.jobs.serve.ask.Access;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP, and gives each request a thread. */
public final class HttpServer implements Closeable {
    private static final int MOST_CONNECTIONS = 2048;

    /** More than there can be subscribers and one-off queries together, so that other calls always find one. */
    private static final int MOST_THREADS = 1024;

    /** Also how long a reader of changes may take nothing. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

    private final Server server;
    private final ServerConnector connector;
    private final Routes routes;

    /** @param boltPort for clients that find Bolt through this address */
    public HttpServer(InetSocketAddress address, Access access, Services services, int boltPort) throws Exception {
        QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 4);
        threads.setName("HTTP");
        threads.setDaemon(true);
        threads.setStopTimeout(100);
        server = new Server(threads);
        HttpConfiguration settings = new HttpConfiguration();
        settings.setSendServerVersion(false);
        connector = new ServerConnector(
                server,
                1,
                1,
                AbstractConnectionFactory.getFactories(tls(access, settings), new HttpConnectionFactory(settings)));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        connector.setAcceptQueueSize(MOST_CONNECTIONS);
        connector.addBean(new ConnectionCount());
        server.addConnector(connector);
        routes = new Routes(services, boltPort);
        server.setHandler(new Entrance(new Guard(access)));
        server.setErrorHandler(HttpServer::tellMalformed);
        connector.open();
        server.start();
    }

    private static SslContextFactory.@Nullable Server tls(Access access, HttpConfiguration settings) {
        if (access.tls() == null) {
            return null;
        }
        // The guard checks the host's name.
        settings.addCustomizer(new SecureRequestCustomizer(false));
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setSslContext(access.tls());
        return tls;
    }

    public int port() {
        return connector.getLocalPort();
    }

    /** For what Jetty refuses before it is a call. */
    private static boolean tellMalformed(Request request, Response response, Callback callback) throws IOException {
        int status = response.getStatus();
        Refusal refusal = new Refusal(
                status != HttpStatus.INTERNAL_SERVER_ERROR_500
                        ? Refusal.Reason.BAD_REQUEST
                        : Refusal.Reason.INTERNAL_ERROR,
                HttpStatus.getMessage(status));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        Call.write(json -> Json.writeError(json, refusal), body);
        response.getHeaders().put("Content-Type", Call.JSON);
        response.write(true, ByteBuffer.wrap(body.toByteArray()), callback);
        return true;
    }

    @Override
    public void close() throws IOException {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IOException(e);
        }
        routes.close();
    }

    /** Closes a connection too many at once, where Jetty's own limit would leave it waiting. */
    private final class ConnectionCount implements Connection.Listener {
        @Override
        public void onOpened(Connection connection) {
            if (connector.getConnectedEndPoints().size() > MOST_CONNECTIONS) {
                connection.getEndPoint().close();
            }
        }
    }

    private final class Entrance extends Handler.Abstract {
        private final Guard guard;

        Entrance(Guard guard) {
            this.guard = guard;
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            // A query may take longer. A read or write that stands still is ended all the same.
            request.addIdleTimeoutListener(timeout -> false);
            try {
                answer(new Call(request, response));
                callback.succeeded();
            } catch (Exception halfAnswered) {
                callback.failed(halfAnswered);
            }
            return true;
        }

        private void answer(Call call) throws Exception {
            try {
                guard.admit(call);
                routes.answer(call);
            } catch (Exception failure) {
                if (call.hasBegunToRespond() || failure instanceof HttpException) {
                    throw failure;
                }
                call.refuse(Refusal.of(failure));
            }
        }
    }
}
