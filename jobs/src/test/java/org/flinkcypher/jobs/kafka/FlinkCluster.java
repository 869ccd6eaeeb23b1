package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A standalone Flink cluster of separate processes on loopback, and Flink's own command-line client. */
final class FlinkCluster implements AutoCloseable {

    private final Path folder;
    private final Path configuration;
    private final String classpath;
    private final int restPort = ChildJvm.freePort();
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<String> application;
    private ChildJvm jobManager;
    private final List<ChildJvm> taskManagers = new ArrayList<>();

    /** Starts the JobManager. {@code settings} are further lines of the cluster's {@code config.yaml}. */
    FlinkCluster(Path folder, String settings) throws IOException, URISyntaxException {
        this(Flink.NEWEST, folder, settings, List.of());
    }

    /** @param application the arguments of the job jar in application mode, or none for a session cluster */
    FlinkCluster(Flink flink, Path folder, String settings, List<String> application)
            throws IOException, URISyntaxException {
        this.application = application;
        this.folder = folder;
        configuration = Files.createDirectories(folder.resolve("conf"));
        classpath = flink.classpath()
                + File.pathSeparator
                + Path.of(ChildJvm.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
        Files.writeString(
                configuration.resolve("config.yaml"), """
                jobmanager.rpc.address: 127.0.0.1
                jobmanager.rpc.port: %d
                jobmanager.bind-host: 127.0.0.1
                rest.address: 127.0.0.1
                rest.bind-address: 127.0.0.1
                rest.port: %d
                taskmanager.host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                taskmanager.numberOfTaskSlots: 4
                taskmanager.cpu.cores: 1
                taskmanager.memory.task.heap.size: 512m
                taskmanager.memory.task.off-heap.size: 0m
                taskmanager.memory.managed.size: 128m
                taskmanager.memory.network.min: 64m
                taskmanager.memory.network.max: 64m
                taskmanager.memory.framework.heap.size: 128m
                taskmanager.memory.framework.off-heap.size: 128m
                taskmanager.memory.jvm-metaspace.size: 256m
                taskmanager.memory.jvm-overhead.min: 192m
                taskmanager.memory.jvm-overhead.max: 192m
                heartbeat.interval: 1s
                heartbeat.timeout: 120s
                pekko.ask.timeout: 120s
                client.timeout: 240s
                metrics.fetcher.update-interval: 500ms
                """.formatted(ChildJvm.freePort(), restPort) + settings);
        jobManager = startJobManager();
        if (application.isEmpty()) {
            jobManager
                    .awaitWhileAlive()
                    .ignoreExceptions()
                    .until(() -> get("/overview").has("taskmanagers"));
        }
    }

    private ChildJvm startJobManager() throws IOException {
        if (application.isEmpty()) {
            return start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint", List.of());
        }
        Path jar = Files.createDirectories(folder.resolve("usrlib")).resolve("job.jar");
        if (!Files.exists(jar)) {
            Files.copy(Path.of("target/flink-cypher-job.jar"), jar);
        }
        List<String> arguments = Lists.newArrayList("--job-classname", "org.flinkcypher.jobs.cli.Main");
        arguments.addAll(application);
        return start("org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint", arguments);
    }

    ChildJvm jobManager() {
        return jobManager;
    }

    void replaceJobManager() throws IOException {
        jobManager.close();
        jobManager = startJobManager();
    }

    void startTaskManager() throws IOException {
        taskManagers.add(start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner", List.of()));
    }

    void awaitTaskManagers() {
        jobManager
                .awaitWhileAlive()
                .until(() -> get("/overview").path("taskmanagers").asInt() == taskManagers.size());
    }

    void killTaskManager() {
        taskManagers.remove(0).close();
    }

    /** Runs {@code flink} with each list of arguments, all at once, expects success, and returns their standard output. */
    List<String> flink(Map<String, String> environment, List<List<String>> commands)
            throws IOException, InterruptedException {
        List<ChildJvm> clients = new ArrayList<>();
        try {
            for (List<String> arguments : commands) {
                clients.add(client(environment, arguments));
            }
            for (ChildJvm client : clients) {
                assertThat(client.exitStatus())
                        .withFailMessage(() -> client.output() + client.errors())
                        .isZero();
            }
            return clients.stream().map(ChildJvm::output).toList();
        } finally {
            clients.forEach(ChildJvm::close);
        }
    }

    ChildJvm client(Map<String, String> environment, List<String> arguments) throws IOException {
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("FLINK_CONF_DIR", configuration.toString());
        return new ChildJvm(
                folder,
                classpath,
                List.of("-Xmx512m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off"),
                variables,
                "org.apache.flink.client.cli.CliFrontend",
                arguments);
    }

    /** Asks the REST API, which is also all that the web UI shows. */
    JsonNode get(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path))
                .build();
        return new ObjectMapper()
                .readTree(
                        http.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }

    String logs() {
        return jobManager.errors() + taskManagers.stream().map(ChildJvm::errors).collect(Collectors.joining());
    }

    @Override
    public void close() {
        taskManagers.forEach(ChildJvm::close);
        jobManager.close();
    }

    private ChildJvm start(String mainClass, List<String> arguments) throws IOException {
        return new ChildJvm(
                folder,
                classpath,
                List.of("-Xmx640m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=info"),
                Map.of(),
                mainClass,
                Stream.concat(Stream.of("--configDir", configuration.toString()), arguments.stream())
                        .toList());
    }
}
