package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.junit.jupiter.api.Test;

/** Damaged requests of both protocols. Each must get a refusal or an answer, and none a fault. {@code -Dfuzz=N} sends more. */
class FuzzTest extends BankScene {
    private static final int ROUNDS = Integer.getInteger("fuzz", 600);
    private static final HexFormat HEX = HexFormat.of();

    /** HELLO, LOGON, ROUTE, BEGIN, RUN with values of most kinds, PULL, COMMIT and RESET. */
    private static final List<String> MESSAGES = List.of(
            "b101a0",
            "b16aa0",
            "b366a090a0",
            "b111a0",
            "b3108952455455524e202478a1817899c0c3c93039c13ff0000000000000b14405b3690102835554" + "43b4450102030"
                    + "4cc020102a18161d40101a0",
            "b13fa2816eff83716964ff",
            "b012",
            "b00f");

    private final Random random = new Random(7);

    private byte[] damaged(byte[] whole) {
        List<Byte> bytes = new ArrayList<>(Bytes.asList(whole));
        for (int left = 1 + random.nextInt(3); left > 0 && !bytes.isEmpty(); left--) {
            int at = random.nextInt(bytes.size());
            switch (random.nextInt(5)) {
                case 0 -> bytes.subList(at, bytes.size()).clear();
                case 1 -> bytes.remove(at);
                case 2 -> bytes.addAll(at, Collections.nCopies(1 + random.nextInt(200), bytes.get(at)));
                case 3 -> bytes.set(at, bytes.get(random.nextInt(bytes.size())));
                default -> bytes.set(at, (byte) random.nextInt(256));
            }
        }
        return Bytes.toArray(bytes);
    }

    private String exchange(URI address, byte[] request) throws IOException {
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.setSoTimeout((int) ChildJvm.PATIENCE.toMillis());
            socket.getOutputStream().write(request);
            // In HTTP that would cancel the query.
            if (address.getScheme().equals("bolt")) {
                socket.shutdownOutput();
            }
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (SocketException closedWithInputUnread) {
            return "";
        }
    }

    private byte[] conversation(int damagedMessage) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.write(HEX.parseHex("6060b017" + "00000405" + "00000000".repeat(3)));
        for (int i = 0; i < MESSAGES.size(); i++) {
            byte[] message =
                    i == damagedMessage ? damaged(HEX.parseHex(MESSAGES.get(i))) : HEX.parseHex(MESSAGES.get(i));
            out.writeShort(message.length);
            out.write(message);
            out.writeShort(0);
        }
        return out.toByteArray();
    }

    @Test
    void bolt() throws Exception {
        assertThat(exchange(server.bolt(), conversation(-1)))
                .contains("compatible")
                .doesNotContain("Invalid");
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] request = round % 4 == 0
                    ? damaged(conversation(-1))
                    : conversation(round % 4 == 1 ? random.nextInt(MESSAGES.size()) : 4);
            String reply = exchange(server.bolt(), request);
            assertThat(reply).as(HEX.formatHex(request)).doesNotContain("DatabaseError");
            refused += reply.contains("Request.Invalid") ? 1 : 0;
        }
        assertThat(refused).isGreaterThan(ROUNDS / 4);
        assertThat(client.ask("RETURN 1").rows()).containsExactly("1");
    }

    @Test
    void http() throws Exception {
        client.put("q", TOTALS).ok();
        List<List<String>> calls = List.of(
                List.of(
                        "POST",
                        "/query",
                        "{'query': 'MATCH (a {id: $i}) RETURN a, $m', 'parameters': {'i': 1, 'm': {'a': [1.5e3, null, '\\u00fc']}}, 'timeoutMillis': 9000}"),
                List.of(
                        "PUT",
                        "/queries/p",
                        "{'query': 'RETURN $a', 'parameters': {'a': 12345678901234567890.5}, 'outputs': [{'topic': 't', 'alert': ['a'], 'clears': true}]}"),
                List.of("POST", "/queries/q/why", "{'row': {'name': 'Ada', 'total': {'id': 1, 'properties': {}}}}"),
                List.of("GET", "/queries/q/rows?name=%41da&total=1e2&_limit=1", ""),
                List.of("GET", "/queries/q/rows?_page=a.1", ""));
        for (int round = 0; round < ROUNDS; round++) {
            List<String> call = calls.get(random.nextInt(calls.size()));
            byte[] body = call.get(2).replace('\'', '"').getBytes(UTF_8);
            byte[] path = call.get(1).getBytes(UTF_8);
            body = damaged(body);
            path = body.length == 0 ? damaged(path) : path;
            byte[] request = Bytes.concat(
                    (call.get(0) + " ").getBytes(UTF_8),
                    path,
                    (" HTTP/1.0\r\nHost: localhost\r\nContent-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8),
                    body);
            assertThat(exchange(client.address(), request))
                    .as(new String(request, UTF_8))
                    .doesNotContain("INTERNAL_ERROR", " 500 ");
        }
        assertThat(client.get("/queries/q/rows").rows()).hasSize(2);
    }
}
