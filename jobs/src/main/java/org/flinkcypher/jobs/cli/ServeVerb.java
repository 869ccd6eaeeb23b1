package org.flinkcypher.jobs.cli;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.core.execution.JobClient;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.AllowedTopics;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.Demo;
import org.flinkcypher.jobs.serve.Server;
import org.flinkcypher.jobs.serve.ask.ContinuousQueries;
import org.flinkcypher.jobs.serve.ask.ContinuousQueries.WantedOutput;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.catalog.CatalogFolder;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description =
                "Keep a graph current, and let applications ask it over HTTP and Bolt. Queries come and go while it runs.",
        footer = {
            "  flink-cypher serve --demo",
            "  flink-cypher serve --graph live.yaml --checkpoints state -f rings.cypher",
            "  curl -X PUT localhost:7474/queries/all -d '{\"query\": \"MATCH (n) RETURN count(*) AS n\"}'"
        })
final class ServeVerb extends Verb {
    @Option(names = "--graph", paramLabel = "G", description = GraphOption.DESCRIPTION)
    @Nullable
    String graph;

    @Option(
            names = "--demo",
            description = "In place of --graph, serve invented payments that keep coming, and open the console.")
    boolean demo;

    @Mixin
    QueryFilesOption queryFiles = new QueryFilesOption();

    @Mixin
    ParameterOptions parameters = new ParameterOptions();

    @Mixin
    EveryOption every = new EveryOption();

    @Mixin
    ListenOptions listen = new ListenOptions();

    @Option(
            names = "--topics",
            paramLabel = "kafka://SERVERS/PATTERN",
            description = "The topics that queries may write to, where * is any text. Default: none.")
    @Nullable
    String topics;

    @Mixin
    KafkaOption kafka = new KafkaOption();

    @Mixin
    OutputsFile outputs = new OutputsFile();

    @Option(
            names = "--query-timeout",
            paramLabel = "D",
            converter = Converters.Interval.class,
            description = "The time that a one-off query may take. Default: 30s.")
    Duration timeLimit = Duration.ofSeconds(30);

    @Option(
            names = "--query-memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "The memory that a one-off query may take. Default: 256m.")
    MemorySize memoryLimit = MemorySize.ofMebiBytes(256);

    @Mixin
    DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Mixin
    ServerStateOptions state = new ServerStateOptions();

    @Mixin
    FastOperatorsOption fastOperators = new FastOperatorsOption();

    @Mixin
    FlinkOptions flink = new FlinkOptions();

    @Override
    void run(Console console) throws Exception {
        if (demo == (graph != null) || (demo && state.isKept())) {
            throw new UsageException("Give either --graph, or --demo without --checkpoints.");
        } else if (topics != null && !state.isKept()) {
            throw new UsageException(
                    "--topics needs --checkpoints, without which a restart could not go on with them.");
        }
        Server.Listening listening = listen.read();
        Map<String, String> queries = queryFiles.read();
        try (Closer folders = Closer.create();
                JobHost host = flink.host(console)) {
            String folder = state.open(host, folders);
            String definition = graph;
            if (definition == null) {
                Demo payments = folders.register(new Demo(ServerStateOptions.temporaryFolder(folders)));
                definition = payments.definition().toString();
                payments.queries().forEach(queries::putIfAbsent);
            }
            try {
                serve(definition, folder, queries, listening, host, console);
            } catch (Exception failure) {
                if (!host.recovers(() -> jobName(folder))) {
                    throw failure;
                }
            }
        }
    }

    /** By its name a server finds its job again. */
    private static String jobName(String folder) {
        return "flink-cypher serve " + folder;
    }

    private void serve(
            String definition,
            String folder,
            Map<String, String> queries,
            Server.Listening listening,
            JobHost host,
            Console console)
            throws Exception {
        String jobName = jobName(folder);
        Optional<JobClient> running = host.findRunning(jobName);
        GraphInput input = GraphInput.openToFollow(definition);
        input.warnings().forEach(console::warn);
        state.takeCheckpoints(host, folder, !input.readsOnlyFiles() || deadLetters.deadLetters != null);
        if (running.isEmpty()) {
            state.resumePoint(host, folder).ifPresent(point -> input.resumeFrom(point.read()));
        }
        Server.Settings settings = new Server.Settings(
                new CatalogFolder(folder),
                topics == null ? null : new AllowedTopics(topics, kafka.properties),
                timeLimit,
                memoryLimit.getBytes());
        CompletableFuture<Void> loaded = new CompletableFuture<>();
        try (Server server = new Server(
                deadLetters.graph(input, kafka.properties),
                JobOptions.continuous(every.interval).withFastOperators(!fastOperators.off),
                settings,
                () -> loaded.complete(null))) {
            if (!host.isDetached()) {
                Server.Urls urls = server.listen(listening);
                console.endProgress();
                console.tell("The console is at " + urls.http() + ", and Bolt at " + urls.bolt() + ".");
                var unused = loaded.thenRunAsync(() -> announce(urls, console));
            }
            add(queries, server.queries(), console);
            if (running.isEmpty()) {
                server.addJobTo(host.environment(), host.isEmbedded());
            }
            host.runOrJoin(jobName, running, job -> {
                if (!host.isEmbedded()) {
                    server.attachTo(job, () -> host.leave("Another server has attached to the job, so this one ends."));
                }
            });
        }
    }

    private void add(Map<String, String> queries, ContinuousQueries all, Console console) throws Exception {
        ListMultimap<String, OutputsFile.Listed> listed = outputs.topics(queries.keySet());
        for (Map.Entry<String, String> query : queries.entrySet()) {
            List<WantedOutput> wanted = outputs.file == null
                    ? null
                    : Lists.transform(
                            listed.get(query.getKey()), output -> new WantedOutput(output.choice(), output.append()));
            try {
                all.put(query.getKey(), query.getValue(), parameters.values(), wanted);
            } catch (Refusal refusal) {
                throw new UsageException(query.getKey() + ": " + refusal.getMessage());
            }
            all.check(all.get(query.getKey())).warnings().forEach(console::warn);
        }
    }

    private void announce(Server.Urls urls, Console console) {
        console.tell("The graph is loaded.");
        if (demo && console.readsTerminal()) {
            try {
                new ProcessBuilder(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open", urls.http())
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException noDesktop) {
                console.tell("Open " + urls.http() + " in a browser.");
            }
        }
    }
}
