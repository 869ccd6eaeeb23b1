package org.flinkcypher.api;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.cluster.KeyGroups;
import org.flinkcypher.flink.Bundler;
import org.flinkcypher.flink.Gathering;
import org.flinkcypher.flink.MergingOperator;
import org.flinkcypher.flink.MessageTypes;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * Turns a query's output into another, key by key and in parallel. Each key belongs to one subtask, which sees all its changes
 * of a snapshot together, and its snapshots in order. Snapshots arrive whole between barriers, so only what a subclass puts
 * into keyed state is part of a checkpoint.
 */
@SuppressWarnings("NullAway.Init")
public abstract class PerKeyOperator extends MergingOperator<ResultMessage> {
    private static final long serialVersionUID = 1L;
    private static final OutputTag<ResultMessage> MESSAGES = new OutputTag<>("messages", MessageTypes.RESULT);

    private final ResultSchema schema;
    private final int outputWidth;
    private transient ChangesByKey pending;
    private transient long time;

    private transient Bundler shares;

    public interface Keys extends Serializable {
        /** A text for each row. */
        Column of(Batch rows) throws IOException;
    }

    protected PerKeyOperator(ResultSchema schema, int outputWidth) {
        this.schema = schema;
        this.outputWidth = outputWidth;
    }

    /** Keyed state is that of this key. */
    protected abstract ChangesByKey.KeyChange change(String key) throws Exception;

    /** Adds this operator to the job. Its uid is the name, a colon, the query's name and the label. */
    public final QueryOutput after(QueryOutput input, Keys keys, String name, String label) {
        DataStream<ResultMessage> rows = input.parallel();
        int groups = Gathering.keyGroups(rows);
        return new QueryOutput(
                schema,
                Gathering.keyed(rows, schema.name(), (batch, receivers) -> deal(batch, keys, groups, receivers))
                        .transform(name + " " + schema.name(), MessageTypes.RESULT, this)
                        .uid(name + ":" + schema.name() + label)
                        .setParallelism(rows.getParallelism())
                        .setMaxParallelism(groups)
                        .setBufferTimeout(0)
                        .getSideOutput(MESSAGES));
    }

    private static Batch[] deal(Batch rows, Keys keys, int groups, int receivers) throws IOException {
        Column texts = keys.of(rows);

        int[] owners = new int[rows.size()];
        Arrays.setAll(owners, row -> KeyGroups.subtaskOf(Objects.requireNonNull(texts.get(row)), groups, receivers));
        return ChangesByKey.withKeys(rows, texts).split(owners, receivers);
    }

    @Override
    public void open() throws Exception {
        super.open();
        pending = new ChangesByKey(schema.width(), outputWidth, scratchFolder(), key -> {
            setCurrentKey(key);
            return change(key);
        });
        shares = Bundler.ofShares(getRuntimeContext().getTaskInfo(), output);
    }

    @Override
    protected final void merged(String query, ResultMessage message) {
        if (message instanceof ResultMessage.Rows rows) {
            if (rows.time() != time) {
                endSnapshot();
                time = rows.time();
            }
            pending.add(rows.rows());
            return;
        }
        endSnapshot();
        boolean tellsErrors = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
        emit(
                message instanceof ResultMessage.Failing && !tellsErrors
                        ? new ResultMessage.Failing(message.time(), null)
                        : message);
    }

    @Override
    protected final void endOfShare() {
        shares.flush();
    }

    private void endSnapshot() {
        pending.endSnapshot(rows -> emit(new ResultMessage.Rows(time, rows)));
    }

    private void emit(ResultMessage message) {
        output.collect(MESSAGES, new StreamRecord<>(message));
        shares.add(schema.name(), message);
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) {
        super.prepareSnapshotPreBarrier(checkpoint);
        Preconditions.checkState(pending.isEmpty(), "A checkpoint has split the snapshot at %s", time);
    }

    @Override
    public final void close() throws Exception {
        if (pending != null) {
            pending.close();
        }
        super.close();
    }
}
