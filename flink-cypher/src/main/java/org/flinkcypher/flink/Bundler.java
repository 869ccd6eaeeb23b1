package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;

/** Packs messages together, so that a snapshot of a hundred queries wakes its receiver once. */
public final class Bundler {
    static final OutputTag<Share> SHARES = new OutputTag<>("shares", Share.TYPE);

    private final Consumer<ResultBundle> out;
    private List<ResultBundle.Part> parts = new ArrayList<>();
    private int rows;

    Bundler(Consumer<ResultBundle> out) {
        this.out = out;
    }

    /** Feeds the side output from which {@link Gathering} takes the shares of an operator's subtasks. */
    public static Bundler ofShares(TaskInfo task, Output<?> output) {
        int subtask = task.getIndexOfThisSubtask();
        int subtasks = task.getNumberOfParallelSubtasks();
        return new Bundler(
                bundle -> output.collect(SHARES, new StreamRecord<>(new Share(subtask, subtasks, 0, 1, bundle))));
    }

    public void add(String query, ResultMessage message) {
        parts.add(new ResultBundle.Part(query, message));
        rows += message instanceof ResultMessage.Rows changes ? changes.rows().size() : 0;
        if (rows >= Batch.MAX_ROWS) {
            flush();
        }
    }

    public void flush() {
        if (!parts.isEmpty()) {
            ResultBundle bundle = new ResultBundle(parts);
            parts = new ArrayList<>();
            rows = 0;
            out.accept(bundle);
        }
    }
}
