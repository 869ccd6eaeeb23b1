package org.flinkcypher.benchmark.probe;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.report.Unit;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.TableSettings;
import org.jspecify.annotations.Nullable;

/**
 * Replays the follows graph's changes live, and times each snapshot from its time on the wall clock to the end of its
 * output. The first tenth is warm-up. Arguments: the graph's folder, its people, its changes, and the parallelism.
 */
public final class LatencyProbe {
    public static final String QUERY = "optional-same-type-count";

    private LatencyProbe() {}

    public static void main(String[] arguments) throws Exception {
        Follows follows =
                new Follows(Path.of(arguments[0]), Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
        Changes script = new Changes(arguments[0], follows.changes());
        LiveJob.start(Follows.cypher(QUERY), TableSettings.KEYED, script, Map.of("parallelism.default", arguments[3]))
                .getJobExecutionResult()
                .get();
        Answer last = Answer.ofRow(Map.of("n", LiveJob.COUNTS.lastEntry().getValue()));
        RunFailure.check(last, Answer.read(follows.finalAnswer(QUERY)), "after the changes");

        long start = PacedSource.START.get();
        long first = Snapshots.showing(script.timeOf(start, script.changes() / 10), LiveJob.EVERY);
        List<Long> lags = new ArrayList<>();
        for (long time = first; time < script.timeOf(start, script.changes() - 1); time += LiveJob.EVERY) {
            lags.add(LiveJob.COMPLETED.ceilingEntry(time).getValue() - time);
        }
        for (int percentile : List.of(50, 99, 100)) {
            double lag = Quantiles.percentiles().index(percentile).compute(lags);
            new Figure(percentile == 100 ? "worst" : "p" + percentile, Unit.MILLISECONDS, lag).print();
        }
    }

    private static final class Changes implements PacedSource.Script {
        private static final long serialVersionUID = 1L;

        private final String folder;
        private final int count;
        private transient @Nullable FollowsRows changes;

        Changes(String folder, int count) {
            this.folder = folder;
            this.count = count;
        }

        @Override
        public int changesASecond() {
            return 50_000;
        }

        @Override
        public int changes() {
            return count;
        }

        @Override
        public void load(ChangeBuilder rows, Runnable rowDone) throws IOException {
            changes = new FollowsRows(Path.of(folder, "follows_changes.csv"));
            FollowsRows edges = new FollowsRows(Path.of(folder, "follows.csv"));
            for (int row = 0; row < edges.size(); row++) {
                write(edges, row, Snapshots.INITIAL, rows);
                rowDone.run();
            }
        }

        @Override
        public void change(int index, long time, ChangeBuilder rows) {
            write(Objects.requireNonNull(changes), index, time, rows);
        }

        private static void write(FollowsRows from, int row, long time, ChangeBuilder rows) {
            rows.key().set(from.source(row), from.target(row));
            if (from.weight(row) < 0) {
                rows.delete(time, 0, row);
            } else {
                rows.start().set(from.source(row));
                rows.end().set(from.target(row));
                rows.upsert(time, 0, row);
            }
        }
    }
}
