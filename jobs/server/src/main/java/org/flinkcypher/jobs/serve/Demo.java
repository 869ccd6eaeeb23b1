package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingRunnable;

/** A graph that keeps changing by itself: invented payments, among which money now and then goes round in a ring. */
public final class Demo implements Closeable {
    private static final List<String> QUERIES = List.of("rings", "top-merchants", "busy-payers");
    private static final List<String> FIRST_NAMES =
            List.of("Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Garnet", "Hazel", "Indigo", "Juniper");
    private static final List<String> TRADES =
            List.of("Bakery", "Cycles", "Dairy", "Garage", "Joinery", "Mill", "Press", "Studio", "Tailors", "Vineyard");
    private static final int ACCOUNTS = FIRST_NAMES.size() * TRADES.size();
    private static final int MERCHANTS = 12;
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final int FILES_KEPT = 240;

    private final Path folder;
    private final Random random = new Random();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private long files;
    private long payments;

    /** @param folder an empty one, for the graph's files */
    public Demo(Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(definition(), resource("graph.yaml"));
        Files.write(
                folder.resolve("accounts.csv"),
                Stream.concat(
                                Stream.of("id,name,kind"),
                                IntStream.range(0, ACCOUNTS).mapToObj(Demo::account))
                        .toList());
        Files.createDirectory(folder.resolve("payments"));
        writePayments();
        // The demo stands still if its disk is full, and the job says so.
        var unused = timer.scheduleWithFixedDelay(
                ThrowingRunnable.unchecked(this::writePayments),
                PAUSE.toMillis(),
                PAUSE.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    public Path definition() {
        return folder.resolve("graph.yaml");
    }

    /** Texts by name. */
    public Map<String, String> queries() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (String name : QUERIES) {
            queries.put(name, resource(name + ".cypher"));
        }
        return queries;
    }

    private static String account(int id) {
        String name = FIRST_NAMES.get(id % FIRST_NAMES.size()) + " "
                + TRADES.get((id + id / FIRST_NAMES.size()) % TRADES.size());
        return id + "," + name + "," + (id < MERCHANTS ? "merchant" : "business");
    }

    private void writePayments() throws IOException {
        List<String> lines = Lists.newArrayList("id,payer,payee,amount,at");
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            lines.add(payment(
                    business(),
                    random.nextInt(3) == 0 ? business() : random.nextInt(MERCHANTS),
                    5 + random.nextInt(200)));
        }
        if (files % 8 == 0) {
            int[] ring = random.ints(MERCHANTS, ACCOUNTS).distinct().limit(3).toArray();
            int amount = 1000 + random.nextInt(9000);
            IntStream.range(0, ring.length)
                    .forEach(hop -> lines.add(payment(ring[hop], ring[(hop + 1) % ring.length], amount - 25 * hop)));
        }
        // Names that start with a dot are not read, so the file appears whole.
        Files.move(Files.write(folder.resolve("payments/.next"), lines), file(++files));
        Files.deleteIfExists(file(files - FILES_KEPT));
    }

    private int business() {
        return random.nextInt(MERCHANTS, ACCOUNTS);
    }

    private String payment(int payer, int payee, int amount) {
        return ++payments + "," + payer + "," + payee + "," + amount + ","
                + Instant.ofEpochMilli(System.currentTimeMillis());
    }

    private Path file(long number) {
        return folder.resolve(String.format(Locale.ROOT, "payments/%09d.csv", number));
    }

    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(Demo.class, "demo/" + name), UTF_8);
    }

    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(timer, PAUSE);
    }
}
