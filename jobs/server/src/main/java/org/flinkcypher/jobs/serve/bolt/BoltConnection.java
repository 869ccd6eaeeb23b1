package org.flinkcypher.jobs.serve.bolt;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.serve.ask.Compatibility;
import org.flinkcypher.jobs.serve.ask.OneOffQueries;
import org.flinkcypher.jobs.serve.ask.Password;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;
import org.jspecify.annotations.Nullable;

/** One client's connection: the handshake, who it is, and what a failure or a reset does to its other messages. */
final class BoltConnection {
    static final Duration GREETING_TIME = Duration.ofSeconds(30);
    private static final Duration MOST_IDLE_IN_TRANSACTION = Duration.ofMinutes(5);
    private static final int MOST_BYTES_BEFORE_LOGON = 16 << 10;
    private static final int MOST_MESSAGES_READ_AHEAD = 16;
    private static final int PROPOSED_VERSIONS = 4;
    private static final long ROUTE_LIFETIME_SECONDS = 300;
    private static final AtomicLong IDS = new AtomicLong();

    private final Socket socket;
    private final @Nullable Password password;
    private final Runnable onLogon;
    private final BoltSession session;
    private final MessageFraming chunks;

    /** Those that were read while a query ran, in looking for a reset. */
    private final Queue<Structure> readAhead = new ArrayDeque<>();

    private int minorVersion;
    private boolean hasGreeted;
    private boolean isLoggedOn;
    private boolean hasFailed;
    private boolean keepsDecimals;
    private boolean isBroken;

    BoltConnection(Socket socket, @Nullable Password password, OneOffQueries queries, Runnable onLogon)
            throws IOException {
        this.socket = socket;
        this.password = password;
        this.onLogon = onLogon;
        chunks = new MessageFraming(socket.getInputStream(), socket.getOutputStream());
        session = new BoltSession(queries, this::hasGivenUp, values -> send(Structure.of(Messages.RECORD, values)));
    }

    void run() throws IOException {
        if (!shakeHands()) {
            return;
        }
        try (session) {
            for (Structure message = next(); message.tag() != Messages.GOODBYE && !isBroken; message = next()) {
                answer(message);
            }
        } catch (ProtocolException wrong) {
            fail(new Refusal(Refusal.Reason.BAD_REQUEST, String.valueOf(wrong.getMessage())));
            chunks.flush();
        }
    }

    /** Each proposal is a version, and how many minor versions before it will do as well. */
    private boolean shakeHands() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        if (in.readInt() != Messages.MAGIC) {
            return false;
        }
        minorVersion = -1;
        for (int i = 0; i < PROPOSED_VERSIONS; i++) {
            int proposal = in.readInt();
            int minor = proposal >> 8 & 0xFF;
            if (minorVersion < 0
                    && (proposal & 0xFF) == Messages.MAJOR_VERSION
                    && minor - (proposal >> 16 & 0xFF) <= Messages.LAST_MINOR_VERSION) {
                minorVersion = Math.min(minor, Messages.LAST_MINOR_VERSION);
            }
        }
        socket.getOutputStream()
                .write(Ints.toByteArray(minorVersion < 0 ? 0 : minorVersion << 8 | Messages.MAJOR_VERSION));
        return minorVersion >= 0;
    }

    private Structure next() throws IOException {
        if (!readAhead.isEmpty()) {
            return readAhead.remove();
        } else if (!chunks.hasInput() || isBroken) {
            chunks.flush();
        }
        return isBroken
                ? Structure.of(Messages.GOODBYE)
                : receive(session.isIdle() ? Duration.ZERO : MOST_IDLE_IN_TRANSACTION);
    }

    /** @param wait zero for no limit */
    private Structure receive(Duration wait) throws IOException {
        socket.setSoTimeout((int) wait.toMillis());
        return PackStreamReader.read(
                chunks.receive(isLoggedOn ? Services.MOST_REQUEST_BYTES : MOST_BYTES_BEFORE_LOGON), false);
    }

    private boolean hasGivenUp() {
        try {
            while (readAhead.size() < MOST_MESSAGES_READ_AHEAD && !isInterrupted()) {
                readAhead.add(receive(Duration.ofMillis(1)));
            }
        } catch (SocketTimeoutException nothingMore) {
            return false;
        } catch (IOException closedOrWrong) {
            isBroken = true;
        }
        return isBroken || isInterrupted();
    }

    private boolean isInterrupted() {
        return readAhead.stream()
                .anyMatch(message -> message.tag() == Messages.RESET || message.tag() == Messages.GOODBYE);
    }

    private void answer(Structure message) throws IOException {
        if (isLoggedOn && message.tag() != Messages.RESET && (hasFailed || isInterrupted())) {
            send(Structure.of(Messages.IGNORED));
            return;
        }
        try {
            send(Structure.of(Messages.SUCCESS, isLoggedOn ? obey(message) : admit(message)));
        } catch (RuntimeException failure) {
            fail(Refusal.of(failure));
            isBroken |= !isLoggedOn;
        }
    }

    /** In version 5.0 the greeting has the credentials, and later a message of their own. */
    private Map<String, Object> admit(Structure message) throws ProtocolException {
        if (message.tag() != (hasGreeted ? Messages.LOGON : Messages.HELLO)) {
            throw new ProtocolException("The client has not logged on");
        }
        Map<String, Object> extra = message.map(0);
        if (hasGreeted || minorVersion == 0) {
            if (password != null) {
                password.check(extra.get("credentials") instanceof String given ? given : null);
            }
            isLoggedOn = true;
            onLogon.run();
        }
        if (hasGreeted) {
            return Map.of();
        }
        hasGreeted = true;
        keepsDecimals = extra.containsKey(Messages.WANTS_DECIMALS);
        return Map.of(
                "server", Compatibility.AGENT, "connection_id", "bolt-" + IDS.incrementAndGet(), "hints", Map.of());
    }

    private Map<String, Object> obey(Structure message) throws IOException {
        switch (message.tag()) {
            case Messages.RESET -> {
                session.close();
                hasFailed = false;
            }
            case Messages.LOGOFF -> {
                session.close();
                isLoggedOn = false;
            }
            case Messages.ROUTE -> {
                return route(message);
            }
            case Messages.TELEMETRY -> {}
            default -> {
                return session.obey(message);
            }
        }
        return Map.of();
    }

    /** This server has all three roles, under the address by which the client knows it. */
    private Map<String, Object> route(Structure message) throws ProtocolException {
        String address = message.map(0).get("address") instanceof String known
                ? known
                : HostAndPort.fromParts(socket.getLocalAddress().getHostAddress(), socket.getLocalPort())
                        .toString();
        List<Map<String, Object>> servers = Stream.of("ROUTE", "READ", "WRITE")
                .map(role -> Map.<String, Object>of("addresses", List.of(address), "role", role))
                .toList();
        Map<String, Object> extra =
                message.fields().size() > 2 && message.fields().get(2) != null ? message.map(2) : Map.of();
        return Map.of(
                "rt", Map.of("ttl", ROUTE_LIFETIME_SECONDS, "db", BoltSession.database(extra), "servers", servers));
    }

    private void fail(Refusal refusal) throws IOException {
        session.close();
        hasFailed = true;
        QueryError error = refusal.error();
        send(Structure.of(
                Messages.FAILURE,
                Map.of(
                        "code",
                        refusal.boltCode(),
                        "message",
                        String.valueOf(error == null ? refusal.getMessage() : error))));
    }

    private void send(Structure message) throws IOException {
        chunks.send(PackStreamWriter.pack(message, keepsDecimals));
    }
}
