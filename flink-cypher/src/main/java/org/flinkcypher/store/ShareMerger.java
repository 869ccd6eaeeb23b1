package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;

/** Merges the subtasks' shares of one query's output into one stream in snapshot order. */
public final class ShareMerger {
    private final int parallelism;

    /** Each subtask's last message that was not rows. */
    private final Map<Integer, ResultMessage> marks = new HashMap<>();

    private final TreeMap<Long, List<ResultMessage>> waiting = new TreeMap<>();
    private boolean announced;

    /** The last snapshot that has had its mark or its error. */
    private long reached;

    public ShareMerger(int parallelism) {
        this.parallelism = parallelism;
    }

    public void accept(int subtask, ResultMessage message, Consumer<ResultMessage> out) {
        boolean isRows = message instanceof ResultMessage.Rows;
        if (parallelism == 1 || (isRows && message.time() == Snapshots.INITIAL)) {
            out.accept(message);
            return;
        }
        if (isRows || (message instanceof ResultMessage.Failing failing && failing.error() != null)) {
            waiting.computeIfAbsent(message.time(), time -> new ArrayList<>()).add(message);
        }
        if (!isRows) {
            marks.put(subtask, message);
            if (marks.size() == parallelism) {
                release(out);
            }
        }
    }

    private void release(Consumer<ResultMessage> out) {
        long through =
                marks.values().stream().mapToLong(ResultMessage::time).min().orElseThrow();
        while (!waiting.isEmpty() && waiting.firstKey() <= through) {
            Map.Entry<Long, List<ResultMessage>> snapshot = waiting.pollFirstEntry();
            snapshot.getValue().forEach(out);
            boolean failed = snapshot.getValue().stream().anyMatch(ResultMessage.Failing.class::isInstance);
            if (advance(snapshot.getKey()) && !failed) {
                out.accept(new ResultMessage.Complete(snapshot.getKey()));
            }
        }
        boolean isAnswered = marks.values().stream()
                .noneMatch(mark -> mark.time() == through && mark instanceof ResultMessage.Failing);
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
