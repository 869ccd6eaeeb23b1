package org.flinkcypher.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.jspecify.annotations.Nullable;

/** Merges the subtasks' shares of one query's output into one stream in snapshot order. */
public final class ShareMerger implements AutoCloseable {
    private final Path scratchFolder;
    /** Each subtask's last message that was not rows. */
    private final @Nullable ResultMessage[] marks;

    private final TreeMap<Long, Waiting> waiting = new TreeMap<>();
    private boolean announced;
    /** The last snapshot that has had its mark or its error. */
    private long reached;

    private record Waiting(HeldRows rows, List<ResultMessage> errors) {}

    /** @param scratchFolder for rows that do not fit the heap while they wait */
    public ShareMerger(int parallelism, Path scratchFolder) {
        this.scratchFolder = scratchFolder;
        marks = new ResultMessage[parallelism];
    }

    public void accept(int subtask, ResultMessage message, Consumer<ResultMessage> out) {
        if (marks.length == 1 || (message instanceof ResultMessage.Rows && message.time() == Snapshots.INITIAL)) {
            out.accept(message);
        } else if (message instanceof ResultMessage.Rows rows) {
            waitingAt(rows.time()).rows().add(rows.rows());
        } else {
            if (message instanceof ResultMessage.Failing failing && failing.error() != null) {
                waitingAt(message.time()).errors().add(message);
            }
            marks[subtask] = message;
            release(out);
        }
    }

    public boolean holdsRows() {
        return waiting.values().stream().anyMatch(snapshot -> !snapshot.rows().isEmpty());
    }

    @Override
    public void close() {
        waiting.values().forEach(snapshot -> snapshot.rows().close());
    }

    private Waiting waitingAt(long time) {
        return waiting.computeIfAbsent(
                time, unused -> new Waiting(new HeldRows(List.of(), scratchFolder), new ArrayList<>()));
    }

    private void release(Consumer<ResultMessage> out) {
        long through = Snapshots.NEVER;
        boolean isAnswered = true;
        for (ResultMessage mark : marks) {
            if (mark == null) {
                return;
            } else if (mark.time() <= through) {
                isAnswered = (isAnswered || mark.time() < through) && mark instanceof ResultMessage.Complete;
                through = mark.time();
            }
        }
        while (!waiting.isEmpty() && waiting.firstKey() <= through) {
            Map.Entry<Long, Waiting> snapshot = waiting.firstEntry();
            long time = snapshot.getKey();
            snapshot.getValue().rows().drain(rows -> out.accept(new ResultMessage.Rows(time, rows)));
            snapshot.getValue().errors().forEach(out);
            waiting.remove(time);
            if (advance(time) && snapshot.getValue().errors().isEmpty()) {
                out.accept(new ResultMessage.Complete(time));
            }
        }
        if (isAnswered && advance(through)) {
            out.accept(new ResultMessage.Complete(through));
        }
    }

    private boolean advance(long time) {
        if (announced && time <= reached) {
            return false;
        }
        announced = true;
        reached = time;
        return true;
    }
}
