package org.flinkcypher.jobs.kafka;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A PostgreSQL server with logical decoding on a free loopback port, from the programs that {@code pg_config} names. */
final class Postgres implements AutoCloseable {
    static final String USER = "postgres";

    private final Path folder = Files.createTempDirectory("postgres");
    private final Path programs = Path.of(run(List.of("pg_config", "--bindir")).strip());
    private final int port = ChildJvm.freePort();

    Postgres() throws IOException, InterruptedException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        asServer("initdb", "-D", data(), "-U", USER, "-A", "trust");
        String settings = "-p %d -h 127.0.0.1 -k '' -c wal_level=logical -c fsync=off".formatted(port);
        asServer(
                "pg_ctl",
                "start",
                "-w",
                "-D",
                data(),
                "-l",
                folder.resolve("log").toString(),
                "-o",
                settings);
    }

    /** Starts Kafka Connect on a folder's {@code worker.properties} and {@code connector.properties}. */
    static ChildJvm connector(Path folder) throws IOException {
        return new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of("-Xmx512m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
                Map.of(),
                "org.apache.kafka.connect.cli.ConnectStandalone",
                List.of("worker.properties", "connector.properties"));
    }

    int port() {
        return port;
    }

    /** The rows, with spaces between their values. */
    List<String> query(String sql) throws IOException, InterruptedException {
        return run(client("psql", "-qAtX", "-F", " ", "-v", "ON_ERROR_STOP=1", "-c", sql))
                .lines()
                .toList();
    }

    List<String> client(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                programs.resolve(program).toString(), "-h", "127.0.0.1", "-p", Integer.toString(port), "-U", USER));
        command.addAll(List.of(arguments));
        return command;
    }

    static String run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(Path.of("/").toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + ": " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        try {
            asServer("pg_ctl", "stop", "-m", "immediate", "-D", data());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        MoreFiles.deleteRecursively(folder);
    }

    private String data() {
        return folder.resolve("data").toString();
    }

    /** PostgreSQL refuses to run as root. */
    private void asServer(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        run(command);
    }
}
