package org.flinkcypher.jobs.cli;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.Server;
import org.flinkcypher.jobs.serve.ask.Access;
import org.flinkcypher.jobs.serve.ask.Password;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a server listens, and whom it lets in. */
final class ListenOptions {
    private static final int HTTP_PORT = 7474;
    private static final int BOLT_PORT = 7687;
    private static final String KEYSTORE_PASSWORD = "FLINK_CYPHER_KEYSTORE_PASSWORD";

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Where the console and the HTTP calls are. Default: ${DEFAULT-VALUE}.")
    String http = "127.0.0.1:" + HTTP_PORT;

    @Option(
            names = "--bolt",
            paramLabel = "HOST:PORT",
            description = "Where Neo4j's drivers connect. Default: ${DEFAULT-VALUE}.")
    String bolt = "127.0.0.1:" + BOLT_PORT;

    @Mixin
    PasswordOption password = new PasswordOption();

    @Option(
            names = "--tls-keystore",
            paramLabel = "FILE",
            description =
                    "Speak TLS in both protocols, with the key in this PKCS12 file. Its password is in the variable "
                            + KEYSTORE_PASSWORD + ".")
    @Nullable
    Path keystore;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description =
                    "A name by which HTTP clients reach the server, besides localhost, its addresses and that in --http.")
    List<String> hostNames = new ArrayList<>();

    Server.Listening read() {
        String secret = password.read();
        InetSocketAddress httpAddress = address("--http", http, HTTP_PORT, secret != null);
        Set<String> names = Stream.concat(hostNames.stream(), Stream.of(httpAddress.getHostString()))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return new Server.Listening(
                httpAddress,
                address("--bolt", bolt, BOLT_PORT, secret != null),
                new Access(
                        secret == null ? null : new Password(secret), keystore == null ? null : tls(keystore), names));
    }

    private static InetSocketAddress address(String option, String text, int usualPort, boolean hasPassword) {
        try {
            HostAndPort parts = HostAndPort.fromString(text.matches("\\d+") ? ":" + text : text)
                    .withDefaultPort(usualPort);
            InetAddress host = parts.getHost().isEmpty()
                    ? InetAddress.getLoopbackAddress()
                    : InetAddress.getByName(parts.getHost());
            if (!host.isLoopbackAddress() && !hasPassword) {
                throw new UsageException(option + " " + text
                        + " would let other machines in. Set a password first, with --password-file or "
                        + PasswordOption.VARIABLE + ".");
            }
            return new InetSocketAddress(host, parts.getPort());
        } catch (IllegalArgumentException | UnknownHostException wrong) {
            throw new UsageException(option + " takes a host of this machine and a port, such as 127.0.0.1:" + usualPort
                    + ", and not " + text + ".");
        }
    }

    private static SSLContext tls(Path file) {
        char[] password =
                Objects.requireNonNullElse(System.getenv(KEYSTORE_PASSWORD), "").toCharArray();
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(file.toFile(), password), password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException unreadable) {
            throw new UsageException("Cannot read " + file + " as a PKCS12 keystore with the password in "
                    + KEYSTORE_PASSWORD + ": " + unreadable.getMessage());
        }
    }
}
