package org.flinkcypher.benchmark.suite;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.flinkcypher.benchmark.client.HttpApi;
import org.flinkcypher.benchmark.client.Load;
import org.flinkcypher.benchmark.client.Subscriber;
import org.flinkcypher.benchmark.client.TwoHops;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.PacedChanges;
import org.flinkcypher.benchmark.data.Payments;
import org.flinkcypher.benchmark.data.Rules;
import org.flinkcypher.benchmark.peer.Neo4jServer;
import org.flinkcypher.benchmark.process.Child;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** What applications get from a server while changes flow into its rules. Each part takes a share of the stream's length. */
record ServeSuite() implements Suite {
    private static final int RULES = 20;
    private static final int SUBSCRIBERS_OF_A_RULE = 5;
    private static final int HTTP_CLIENTS = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final String OVER_BOLT = "two hops over Bolt, ";
    private static final String CHECKPOINTED = "with checkpoints: ";
    private static final String TOTALS =
            "MATCH (a:Account)-[t:TRANSFER]->() RETURN a.id AS account, count(*) AS n, sum(t.amount) AS total";
    private static final Map<String, String> NEW_QUERIES = ImmutableMap.of(
            "from-flagged",
            "MATCH (a:Account {flagged: true})-[:TRANSFER]->()-[t:TRANSFER]->() RETURN a.id, sum(t.amount)",
            "same-device",
            "MATCH (a:Account)-[:USES]->(:Device)<-[:USES]-(b:Account) WHERE a.risk > 90 RETURN a.id, count(b)",
            "by-country",
            "MATCH (p:Person)-[:HOLDS]->()-[t:TRANSFER]->(b:Account) RETURN p.country, b.kind, sum(t.amount)");

    @Override
    public String target() {
        return "`serve` on the payments graph, while 20,000 changes/s flow into 20 rules. Targets: events with p99 under"
                + " 100 ms; 5,000 lookups/s with p99 under 20 ms; a new query's answer in 2 s, with the others' p99 under"
                + " 200 ms; a one-off query as fast as from Neo4j at rest.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Payments payments = bench.payments(2);
        Launcher launcher = bench.launcher().withTimeout(PATIENCE);
        List<String> accounts = payments.someAccounts();
        PacedChanges changes = new PacedChanges(payments);
        return () -> {
            int port = freePort();
            Answer twoHops;
            try (Child neo4j =
                    launcher.java(Neo4jServer.class, payments.folder(), launcher.scratchFolder("neo4j"), port)) {
                while (!neo4j.next(0).text().equals("ready")) {
                    neo4j.requireRunning();
                }
                try (TwoHops bolt = new TwoHops(port, accounts)) {
                    twoHops = bolt.answer();
                    bench.attempt(OVER_BOLT + "mean", "neo4j", () -> time(bench, "", "neo4j", bolt, changes));
                }
            }
            for (String variant : List.of("", CHECKPOINTED)) {
                bench.attempt(variant + OVER_BOLT + "mean", Sample.OURS, () -> {
                    HttpApi http = new HttpApi(freePort());
                    List<Object> arguments = Lists.newArrayList(
                            "serve",
                            "--graph",
                            payments.followed(),
                            "--every",
                            PacedChanges.EVERY.toMillis() + "ms",
                            "--http",
                            "127.0.0.1:" + http.port(),
                            "--bolt",
                            "127.0.0.1:" + port);
                    if (variant.equals(CHECKPOINTED)) {
                        arguments.addAll(List.of("--checkpoints", launcher.scratchFolder("checkpoints")));
                    }
                    try (Child server = launcher.ours(arguments)) {
                        awaitGraph(server, http);
                        try (TwoHops bolt = new TwoHops(port, accounts)) {
                            RunFailure.check(bolt.answer(), twoHops, "beside Neo4j");
                            new Run(bench, variant, changes, http, bolt, accounts).measure();
                        }
                    }
                });
            }
        };
    }

    private static void time(Bench bench, String variant, String engine, TwoHops bolt, PacedChanges changes)
            throws Exception {
        Load load = bolt.time(share(changes, 25));
        bench.record(variant + OVER_BOLT + "mean", engine, Unit.MILLISECONDS, load.mean());
        bench.record(variant + OVER_BOLT + "p50", engine, Unit.MILLISECONDS, load.percentile(50));
    }

    private static Duration share(PacedChanges changes, int percent) {
        return changes.length().multipliedBy(percent).dividedBy(100);
    }

    private static void awaitGraph(Child server, HttpApi http) throws Exception {
        while (true) {
            try {
                http.get("/health");
                return;
            } catch (IOException notYet) {
                server.requireRunning();
                Thread.sleep(100);
            }
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static final class Run {
        private final Bench bench;
        private final String variant;
        private final PacedChanges changes;
        private final HttpApi http;
        private final TwoHops bolt;
        private final List<String> accounts;
        private final Map<Subscriber, String> subscribed = new LinkedHashMap<>();

        /** The snapshots whose events count for a row. */
        private final Map<String, Range<Long>> periods = new LinkedHashMap<>();

        Run(Bench bench, String variant, PacedChanges changes, HttpApi http, TwoHops bolt, List<String> accounts) {
            this.variant = variant;
            this.bench = bench;
            this.changes = changes;
            this.http = http;
            this.bolt = bolt;
            this.accounts = accounts;
        }

        void measure() throws Exception {
            for (Map.Entry<String, String> rule : Rules.first(RULES).entrySet()) {
                http.add(rule.getKey(), rule.getValue());
                for (int i = 0; i < SUBSCRIBERS_OF_A_RULE; i++) {
                    subscribed.put(Subscriber.answered(http, rule.getKey()), rule.getValue());
                }
            }
            ExecutorService writer = Executors.newSingleThreadExecutor();
            try {
                Future<?> flowed = writer.submit(() -> {
                    changes.flow();
                    return null;
                });
                Thread.sleep(share(changes, 20).toMillis());
                during("close to event", () -> Thread.sleep(share(changes, 15).toMillis()));
                time(bench, variant, Sample.OURS, bolt, changes);
                during("close to event beside new queries", this::addQueries);
                lookUpRows();
                if (flowed.isDone()) {
                    flowed.get();
                    throw new RunFailure("too slow", "the stream ended before the last measurement");
                }
                flowed.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } finally {
                writer.shutdownNow();
            }
            checkEvents();
            for (Map.Entry<String, Range<Long>> period : periods.entrySet()) {
                recordLatency(period.getKey(), period.getValue());
            }
        }

        private void during(String row, Bench.Action action) throws Exception {
            long start = System.currentTimeMillis();
            action.run();
            periods.put(row, Range.closed(start, System.currentTimeMillis()));
        }

        private void addQueries() throws Exception {
            for (Map.Entry<String, String> query : NEW_QUERIES.entrySet()) {
                long start = System.nanoTime();
                http.add(query.getKey(), query.getValue());
                Subscriber.answered(http, query.getKey());
                record("first answer of " + query.getKey(), Unit.SECONDS, (System.nanoTime() - start) / 1e9);
                http.drop(query.getKey());
            }
        }

        private void lookUpRows() throws Exception {
            http.add("totals", TOTALS);
            Load load = Load.of(
                    HTTP_CLIENTS,
                    share(changes, 20),
                    number -> http.get("/queries/totals/rows?account=" + accounts.get(number % accounts.size())));
            record("rows for a key", Unit.CALLS_A_SECOND, load.callsASecond());
            record("rows for a key, p99", Unit.MILLISECONDS, load.percentile(99));
        }

        private void checkEvents() throws Exception {
            Map<String, Answer> asked = new LinkedHashMap<>();
            for (Map.Entry<Subscriber, String> subscriber : subscribed.entrySet()) {
                String query = subscriber.getValue();
                Answer once = asked.containsKey(query) ? asked.get(query) : http.ask(query);
                asked.put(query, once);
                RunFailure.check(subscriber.getKey().answer(), once, "in the events of " + query);
            }
        }

        private void recordLatency(String row, Range<Long> snapshots) throws IOException {
            List<Long> waits = new ArrayList<>();
            for (Subscriber subscriber : subscribed.keySet()) {
                subscriber.changes().stream()
                        .filter(event -> snapshots.contains(event.snapshot()))
                        .forEach(event -> changes.closedAfter(event.snapshot())
                                .ifPresent(closed -> waits.add(event.at() - closed)));
            }
            for (int index : List.of(50, 99)) {
                record(
                        row + ", p" + index,
                        Unit.MILLISECONDS,
                        Quantiles.percentiles().index(index).compute(waits));
            }
        }

        private void record(String row, Unit unit, double value) throws IOException {
            bench.record(variant + row, Sample.OURS, unit, value);
        }
    }
}
