package org.flinkcypher.benchmark.suite;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Payments;
import org.flinkcypher.benchmark.data.Social;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.Product;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.report.Results;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** What a suite runs with: the sizes, the selection, and where its samples go. */
public final class Bench {
    private static final int PEOPLE = 100_000;
    private static final int ACCOUNTS = 100_000;
    private static final int SOCIAL_PEOPLE = 9_900;
    private static final int SOCIAL_CHANGES = 1_000_000;

    private final String suite;
    private final Settings settings;
    private final Launcher launcher;
    private final Results results;
    private boolean failed;

    /**
     * @param changes how many the follows graph gets at scale 1
     * @param queries those to run, or none for all
     * @param engines likewise
     * @param warmSeconds how long a warm query is warmed up, and then how long it is measured
     * @param baseline an earlier release to run beside this one
     */
    public record Settings(
            Path data,
            double scale,
            int changes,
            List<String> queries,
            List<String> engines,
            double warmSeconds,
            String build,
            Optional<Product> baseline) {}

    public interface Action {
        void run() throws Exception;
    }

    /** Takes the launcher of one build of ours, and that build's name as an engine. */
    interface ProductAction {
        void run(String engine, Launcher launcher) throws Exception;
    }

    interface ProductRun {
        double figure(Launcher launcher) throws Exception;
    }

    public Bench(String suite, Settings settings, Launcher launcher, Results results) {
        this.suite = suite;
        this.settings = settings;
        this.launcher = launcher;
        this.results = results;
    }

    /** Whether one of our own runs has failed, or any engine has answered wrongly. */
    public boolean hasFailed() {
        return failed;
    }

    Launcher launcher() {
        return launcher;
    }

    Path data() {
        return settings.data();
    }

    double warmSeconds() {
        return settings.warmSeconds();
    }

    int scaled(int size) {
        return (int) Math.max(1, Math.round(size * settings.scale()));
    }

    Follows follows() throws Exception {
        return follows(1, 1);
    }

    /** With so many times the usual people and the usual changes. */
    Follows follows(int timesThePeople, int timesTheChanges) throws Exception {
        return Follows.in(data(), scaled(PEOPLE) * timesThePeople, scaled(settings.changes() * timesTheChanges));
    }

    Social social() throws Exception {
        return Social.in(data(), scaled(SOCIAL_PEOPLE), scaled(SOCIAL_CHANGES));
    }

    /** With half as many changes as the follows graph gets. */
    Payments payments() throws Exception {
        return payments(1);
    }

    Payments payments(int timesTheChanges) throws Exception {
        return Payments.in(
                data(), scaled(ACCOUNTS), scaled(settings.changes() / 2 * timesTheChanges) / Payments.CHANGES_AN_HOUR);
    }

    List<String> selected(List<String> queries) {
        return queries.stream()
                .filter(query ->
                        settings.queries().isEmpty() || settings.queries().contains(query))
                .toList();
    }

    boolean runs(String engine) {
        return settings.engines().isEmpty() || settings.engines().contains(engine);
    }

    /** Runs an action for this checkout and for the baseline, as far as they are selected. A failure goes in the row. */
    void forEachProduct(String row, ProductAction action) throws Exception {
        attempt(row, Sample.OURS, () -> action.run(Sample.OURS, launcher));
        if (settings.baseline().isPresent()) {
            Launcher earlier = launcher.withProduct(settings.baseline().get());
            attempt(row, Sample.BASELINE, () -> action.run(Sample.BASELINE, earlier));
        }
    }

    void measureProducts(String row, Unit unit, ProductRun run) throws Exception {
        forEachProduct(row, (engine, its) -> record(row, engine, unit, run.figure(its)));
    }

    /** Records the figure of a selected engine, or why there is none. */
    void measure(String row, String engine, Unit unit, Callable<Double> run) throws Exception {
        attempt(row, engine, () -> record(row, engine, unit, run.call()));
    }

    /** Runs an action that records figures itself. A failure is recorded in the given row. */
    void attempt(String row, String engine, Action action) throws Exception {
        try {
            if (runs(engine)) {
                action.run();
            }
        } catch (RunFailure failure) {
            failed |= engine.equals(Sample.OURS) || failure.isWrongAnswer();
            System.err.println(suite + " " + row + " " + engine + ": " + failure.getMessage());
            results.add(suite, new Sample(row, engine, Unit.TIMES, 0, failure.summary(), setting(), settings.build()));
        }
    }

    void record(String row, String engine, Unit unit, double value) throws IOException {
        System.err.println(suite + " " + row + " " + engine + ": " + Sample.format(value) + " " + unit.symbol());
        results.add(suite, new Sample(row, engine, unit, value, "", setting(), settings.build()));
    }

    private String setting() {
        return String.format(
                Locale.ROOT,
                "Measured with `--scale %s --changes %d --heap %d` on %d %s cores, Java %s",
                settings.scale(),
                settings.changes(),
                launcher.heapMegabytes(),
                launcher.cores(),
                System.getProperty("os.arch"),
                System.getProperty("java.version"));
    }
}
