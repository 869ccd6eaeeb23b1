package org.flinkcypher.jobs.serve.bolt;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.serve.ask.Answer;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/** The shell's connection to a server. Interrupting the calling thread cancels its query. */
public final class BoltClient implements AutoCloseable {
    private static final int CHECK_MILLIS = 50;
    private static final int CONNECT_MILLIS = 10_000;

    private final Socket socket;
    private final MessageFraming chunks;

    /** The server has refused a query or the client. */
    public static final class RefusedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final String code;

        RefusedException(Map<String, Object> failure) {
            super(String.valueOf(failure.get("message")));
            code = String.valueOf(failure.get("code"));
        }

        /** Whether the text or the call was wrong, as opposed to a failure while the query ran. */
        public boolean isWrongCall() {
            return code.matches(".*\\.(SyntaxError|ParameterMissing|Unauthorized|Invalid)");
        }
    }

    public BoltClient(String host, int port, boolean usesTls, @Nullable String password) throws IOException {
        Socket plain = new Socket();
        try {
            plain.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
            plain.setTcpNoDelay(true);
            plain.setSoTimeout(CONNECT_MILLIS);
            socket = usesTls ? secured(plain, host) : plain;
            chunks = new MessageFraming(socket.getInputStream(), socket.getOutputStream());
            greet(password);
        } catch (IOException | RuntimeException failed) {
            plain.close();
            throw failed;
        }
    }

    private static Socket secured(Socket plain, String host) throws IOException {
        SSLSocket secured = (SSLSocket)
                ((SSLSocketFactory) SSLSocketFactory.getDefault()).createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        return secured;
    }

    private void greet(@Nullable String password) throws IOException {
        int version = Messages.LAST_MINOR_VERSION << 8 | Messages.MAJOR_VERSION;
        socket.getOutputStream()
                .write(ByteBuffer.allocate(5 * Integer.BYTES)
                        .putInt(Messages.MAGIC)
                        .putInt(version)
                        .array());
        if (new DataInputStream(socket.getInputStream()).readInt() != version) {
            throw new ProtocolException("What answers there does not speak Bolt");
        }
        socket.setSoTimeout(CHECK_MILLIS);
        call(Structure.of(Messages.HELLO, Map.of("user_agent", "flink-cypher shell", Messages.WANTS_DECIMALS, true)));
        call(Structure.of(
                Messages.LOGON,
                password == null
                        ? Map.of("scheme", "none")
                        : Map.of("scheme", "basic", "principal", "shell", "credentials", password)));
    }

    public Answer run(String text, Map<String, Object> parameters) throws IOException {
        List<String> columns;
        try {
            columns = ((List<?>) Objects.requireNonNull(call(Structure.of(Messages.RUN, text, parameters, Map.of()))
                            .get("fields")))
                    .stream().map(String.class::cast).toList();
        } catch (RefusedException refused) {
            call(Structure.of(Messages.RESET));
            throw refused;
        } catch (CancellationException cancelled) {
            // Each of the two messages gets its reply.
            send(Structure.of(Messages.RESET));
            receive(false);
            receive(false);
            throw cancelled;
        }
        send(Structure.of(Messages.PULL, Map.of("n", -1L)));
        BatchBuilder rows = new BatchBuilder(columns.size());
        Structure reply = receive(false);
        for (; reply.tag() == Messages.RECORD; reply = receive(false)) {
            rows.addValues(reply.field(0, List.class), 1);
        }
        Map<String, Object> summary = outcome(reply);
        List<String> warnings = summary.get("notifications") instanceof List<?> all
                ? all.stream()
                        .map(warning -> String.valueOf(((Map<?, ?>) warning).get("description")))
                        .toList()
                : List.of();
        String plan = summary.get("plan") instanceof Map<?, ?> root && root.get("args") instanceof Map<?, ?> arguments
                ? String.valueOf(arguments.get(Messages.PLAN_TEXT))
                : null;
        return new Answer(columns, Snapshots.INITIAL, List.of(rows.build()), warnings, plan);
    }

    private Map<String, Object> call(Structure message) throws IOException {
        send(message);
        return outcome(receive(true));
    }

    private static Map<String, Object> outcome(Structure reply) throws ProtocolException {
        if (reply.tag() != Messages.SUCCESS) {
            throw new RefusedException(reply.map(0));
        }
        return reply.map(0);
    }

    private void send(Structure message) throws IOException {
        chunks.send(PackStreamWriter.pack(message, true));
        chunks.flush();
    }

    private Structure receive(boolean isCancellable) throws IOException {
        while (true) {
            try {
                return PackStreamReader.read(chunks.receive(Integer.MAX_VALUE), true);
            } catch (SocketTimeoutException notYet) {
                if (isCancellable && Thread.interrupted()) {
                    throw new CancellationException("The query was cancelled");
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
