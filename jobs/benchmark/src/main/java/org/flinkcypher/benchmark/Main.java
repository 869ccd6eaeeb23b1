package org.flinkcypher.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.benchmark.data.Cached;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Questions;
import org.flinkcypher.benchmark.data.Social;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.Product;
import org.flinkcypher.benchmark.report.Chart;
import org.flinkcypher.benchmark.report.Comparison;
import org.flinkcypher.benchmark.report.Results;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.suite.Bench;
import org.flinkcypher.benchmark.suite.Suite;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs/benchmark/run",
        description = "Measures Flink Cypher beside its peers and writes results.md and results.svg.",
        sortOptions = false,
        showDefaultValues = true)
public final class Main implements Callable<Integer> {
    private static final Path ROOT = Path.of(System.getProperty("benchmark.root", "."));
    private static final List<String> ENGINES =
            List.of(Sample.OURS, Sample.BASELINE, "flink-sql", "flink-sql-tuned", "ladybug", "duckdb", "neo4j");
    private static final double LEAST_SCALE = 0.02;

    @Parameters(
            paramLabel = "SUITE",
            completionCandidates = SuiteNames.class,
            description = "Any of ${COMPLETION-CANDIDATES}; all if none is named.")
    List<String> suites = new ArrayList<>();

    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "NAME",
            description = "Only these, such as outer-hop or ic3.")
    List<String> queries = new ArrayList<>();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Only these: flink-cypher, baseline, flink-sql, flink-sql-tuned, ladybug, duckdb, neo4j.")
    List<String> engines = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "PATH",
            description = "The launcher of an earlier release, which then runs as the engine baseline.")
    @Nullable
    Path baseline;

    @Option(
            names = "--repetitions",
            paramLabel = "N",
            description = "Runs of each engine, each in a new process. With 0, only the report is written.")
    int repetitions = 3;

    @Option(names = "--scale", paramLabel = "F", description = "Multiplies the size of every graph and stream.")
    double scale = 1;

    @Option(
            names = "--changes",
            paramLabel = "N",
            description = "Changes to the follows graph, at scale 1. The payments graph gets half as many.")
    int changes = 2_000_000;

    @Option(
            names = "--warm",
            paramLabel = "SECONDS",
            description = "How long a shell query is warmed up, and then measured.")
    double warmSeconds = 2;

    @Option(names = "--heap", paramLabel = "MB", description = "Memory of each engine, where the suite sets none.")
    int heap = 8192;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "For one process, or one query of a session.")
    int timeout = 600;

    @Option(
            names = "--jvm",
            paramLabel = "OPTION",
            description = "A JVM option for our command line, as for a profiler.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--data", paramLabel = "DIR", description = "Where generated data is kept between runs.")
    Path data = ROOT.resolve("jobs/benchmark/target/data");

    @Option(names = "--results", paramLabel = "DIR", description = "Where samples accumulate.")
    Path resultFolder = ROOT.resolve("jobs/benchmark/target/results");

    @Option(names = "--fresh", description = "First drop the earlier samples of these suites.")
    boolean fresh;

    @Option(names = "--prepare", description = "Only make the data and the right answers.")
    boolean prepareOnly;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Map<String, Suite> all = Suite.all();
        requireKnown(suites, all.keySet());
        requireKnown(engines, ENGINES);
        requireKnown(
                queries,
                Stream.of(Follows.QUERIES_AND_RINGS, Social.QUERIES, Questions.OF_PAYMENTS, Questions.SUBGRAPHS)
                        .flatMap(List::stream)
                        .toList());
        if (scale < LEAST_SCALE || changes * scale < 4000) {
            throw usage("--scale must be at least " + LEAST_SCALE + ", and leave 4,000 of the --changes");
        }
        if (warmSeconds <= 0) {
            throw usage("--warm must be more than 0");
        }
        if (baseline == null
                ? engines.contains(Sample.BASELINE)
                : !Files.isExecutable(baseline) || Files.isDirectory(baseline)) {
            throw usage("--baseline must name the bin/flink-cypher of an earlier release");
        }
        Results results = new Results(resultFolder);
        Path scratch = Files.createTempDirectory(Files.createDirectories(data.toAbsolutePath()), "scratch-");
        int cores = Runtime.getRuntime().availableProcessors();
        Launcher launcher = new Launcher(
                Product.checkout(ROOT, jvmOptions),
                resultFolder.resolve("logs"),
                scratch,
                cores,
                heap,
                Duration.ofSeconds(timeout));
        Bench.Settings settings = new Bench.Settings(
                data.toAbsolutePath(),
                scale,
                changes,
                queries,
                engines,
                warmSeconds,
                System.getProperty("benchmark.build", "unknown"),
                baseline == null ? Optional.empty() : Optional.of(Product.release(baseline)));
        boolean failed = false;
        try {
            build(Sample.OURS, launcher);
            if (settings.baseline().isPresent()) {
                build(Sample.BASELINE, launcher.withProduct(settings.baseline().get()));
            }
            for (Map.Entry<String, Suite> suite : all.entrySet()) {
                if ((suites.isEmpty() || suites.contains(suite.getKey())) && repetitions > 0) {
                    Bench bench = new Bench(suite.getKey(), settings, launcher, results);
                    run(suite.getKey(), suite.getValue().prepare(bench), results);
                    failed |= bench.hasFailed();
                }
            }
        } finally {
            Cached.delete(scratch);
        }
        report(results);
        return failed ? 1 : 0;
    }

    /** A launcher builds what is stale on its first call, which no measurement should include. */
    private void build(String engine, Launcher launcher) throws Exception {
        if (!prepareOnly && repetitions > 0 && (engines.isEmpty() || engines.contains(engine))) {
            launcher.withTimeout(Duration.ofHours(1))
                    .ours(List.of("--help"))
                    .output()
                    .close();
        }
    }

    private void run(String suite, Bench.Action measurement, Results results) throws Exception {
        if (fresh && !prepareOnly) {
            results.clear(suite);
        }
        for (int repetition = 0; repetition < repetitions && !prepareOnly; repetition++) {
            // Preparation and parsing leave garbage, whose collection would take a core from the engine.
            System.gc();
            measurement.run();
        }
    }

    private void report(Results results) throws IOException {
        List<Comparison> comparisons = new ArrayList<>();
        for (Map.Entry<String, Suite> suite : Suite.all().entrySet()) {
            List<Sample> samples = results.current(suite.getKey());
            if (!samples.isEmpty()) {
                comparisons.add(new Comparison(suite.getKey(), suite.getValue().target(), samples));
            }
        }
        if (!comparisons.isEmpty()) {
            String tables = comparisons.stream().map(Comparison::markdown).collect(Collectors.joining("\n"));
            Files.writeString(resultFolder.resolve("results.md"), tables);
            Files.writeString(resultFolder.resolve("results.svg"), Chart.of(comparisons));
            System.out.println("The tables and the chart are in " + resultFolder);
        }
    }

    private void requireKnown(List<String> given, Collection<String> known) {
        for (String name : given) {
            if (!known.contains(name)) {
                throw usage("Unknown name " + name + ". Choose from " + String.join(", ", known));
            }
        }
    }

    private CommandLine.ParameterException usage(String message) {
        return new CommandLine.ParameterException(new CommandLine(new Main()), message);
    }

    private static final class SuiteNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Suite.all().keySet().iterator();
        }
    }
}
