package org.flinkcypher.benchmark.probe;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongBiFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;

/**
 * Emits the follows graph and, once that is answered and in a checkpoint, its changes as fast as the job takes them. Like
 * a topic it marks its progress as it goes, so snapshots close and checkpoints pass meanwhile.
 */
final class ReplaySource implements SourceFunction<SourceMessage>, CheckpointedFunction, CheckpointListener {
    static final String PERSON = "Person";
    static final String INTEREST = "Interest";
    static final String HAS_INTEREST = "HAS_INTEREST";
    static final String FOLLOWS = "FOLLOWS";

    private static final long serialVersionUID = 1L;
    private static final long TICK_MILLIS = 5;
    private static final List<String> PERSON_COLUMNS = List.of("id", "name", "gender", "age");

    private final String folder;
    private final SourceRequest request;
    private volatile long firstWholeCheckpoint = Long.MAX_VALUE;
    private volatile boolean checkpointed;
    private volatile boolean cancelled;

    ReplaySource(String folder, SourceRequest request) {
        this.folder = folder;
        this.request = request;
    }

    @Override
    public void run(SourceContext<SourceMessage> out) throws IOException, InterruptedException {
        read(PERSON, "person.csv", out, ReplaySource::node);
        read(INTEREST, "interest.csv", out, ReplaySource::node);
        read(HAS_INTEREST, "has_interest.csv", out, (line, rows) -> edge(line, 0, false, rows));
        read(FOLLOWS, "follows.csv", out, (line, rows) -> edge(line, 0, true, rows));
        while (!checkpointed && !cancelled) {
            emit(out, Progress.of(0, 1, Progress.State.CAUGHT_UP, Progress.NO_TIME));
            Thread.sleep(TICK_MILLIS);
        }
        ReplayProbe.printInitialAnswer();
        long last = read(FOLLOWS, "follows_changes.csv", out, ReplaySource::change);
        emit(out, Progress.of(0, 1, Progress.State.ENDED, last));
    }

    /** The parser fills in a row and gives its time. This gives the last of those. */
    private long read(
            String table, String file, SourceContext<SourceMessage> out, ToLongBiFunction<String, ChangeBuilder> parser)
            throws IOException {
        long time = Snapshots.INITIAL;
        if (!request.reads(table)) {
            return time;
        }
        ChangeBuilder rows = request.builder(table);
        try (BufferedReader in = Files.newBufferedReader(Path.of(folder, file))) {
            in.readLine();
            long offset = 0;
            for (String line = in.readLine(); line != null && !cancelled; line = in.readLine()) {
                time = parser.applyAsLong(line, rows);
                if (time != Snapshots.INITIAL && line.startsWith("delete", line.indexOf(',') + 1)) {
                    rows.delete(time, 0, offset++);
                } else {
                    rows.upsert(time, 0, offset++);
                }
                if (rows.isFull()) {
                    emit(out, rows.build());
                    if (time != Snapshots.INITIAL) {
                        emit(out, Progress.of(0, 1, Progress.State.READING, time));
                    }
                }
            }
        }
        emit(out, rows.build());
        return time;
    }

    private static long node(String line, ChangeBuilder rows) {
        String[] cells = line.split(",", -1);
        rows.key().set(Long.parseLong(cells[0]));
        for (int field = 0; field < rows.fields().size(); field++) {
            String property = rows.fields().get(field).property();
            String cell = cells[PERSON_COLUMNS.indexOf(property)];
            rows.set(field, property.equals("name") ? cell : (Object) Long.parseLong(cell));
        }
        return Snapshots.INITIAL;
    }

    private static long edge(String line, int start, boolean keyed, ChangeBuilder rows) {
        int comma = line.indexOf(',', start);
        long source = Long.parseLong(line, start, comma, 10);
        long target = Long.parseLong(line, comma + 1, line.length(), 10);
        if (keyed) {
            rows.key().set(source, target);
        }
        rows.start().set(source);
        rows.end().set(target);
        return Snapshots.INITIAL;
    }

    private static long change(String line, ChangeBuilder rows) {
        int comma = line.indexOf(',');
        edge(line, line.indexOf(',', comma + 1) + 1, true, rows);
        return Long.parseLong(line, 0, comma, 10);
    }

    private static void emit(SourceContext<SourceMessage> out, SourceMessage message) {
        synchronized (out.getCheckpointLock()) {
            out.collect(message);
        }
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {}

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        if (ReplayProbe.isLoaded()) {
            firstWholeCheckpoint = Math.min(firstWholeCheckpoint, context.getCheckpointId());
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        checkpointed = checkpoint >= firstWholeCheckpoint;
    }

    @Override
    public void cancel() {
        cancelled = true;
    }
}
