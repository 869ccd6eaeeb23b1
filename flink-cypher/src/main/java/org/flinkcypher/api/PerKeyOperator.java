package org.flinkcypher.api;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.flink.Bundler;
import org.flinkcypher.flink.Gathering;
import org.flinkcypher.flink.MergingOperator;
import org.flinkcypher.flink.MessageTypes;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.store.HeldRows;
import org.jspecify.annotations.Nullable;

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
    private transient HeldRows pending;
    private transient long time;
    private transient BatchBuilder made;
    private transient Bundler shares;
    private transient @Nullable String key;
    private transient @Nullable KeyChange change;

    public interface Keys extends Serializable {
        /** A text for each row. */
        Column of(Batch rows) throws IOException;
    }

    /** What one snapshot changes under one key. Keyed state is that of this key. */
    public interface KeyChange {
        /** Rows come in ascending order, and have one more column than the query's. */
        void add(Batch rows, int row) throws Exception;

        /** May add a row to the output. */
        void end(BatchBuilder output) throws Exception;
    }

    protected PerKeyOperator(ResultSchema schema, int outputWidth) {
        this.schema = schema;
        this.outputWidth = outputWidth;
    }

    protected abstract KeyChange change(String key) throws Exception;

    /** Adds this operator to the job. Its uid is the name, a colon and the query's name. */
    public final QueryOutput after(QueryOutput input, Keys keys, String name) {
        DataStream<ResultMessage> rows = input.parallel();
        int groups = Gathering.keyGroups(rows);
        return new QueryOutput(
                schema,
                Gathering.keyed(rows, schema.name(), (batch, receivers) -> deal(batch, keys, groups, receivers))
                        .transform(name + " " + schema.name(), MessageTypes.RESULT, this)
                        .uid(name + ":" + schema.name())
                        .setParallelism(rows.getParallelism())
                        .setMaxParallelism(groups)
                        .setBufferTimeout(0)
                        .getSideOutput(MESSAGES));
    }

    private static Batch[] deal(Batch rows, Keys keys, int groups, int receivers) throws IOException {
        Column texts = keys.of(rows);
        Column[] columns = Arrays.copyOf(rows.columns(), rows.width() + 1);
        columns[rows.width()] = texts;
        int[] owners = new int[rows.size()];
        Arrays.setAll(
                owners,
                row -> KeyGroupRangeAssignment.assignKeyToParallelOperator(
                        Objects.requireNonNull(texts.get(row)), groups, receivers));
        return new Batch(columns, rows.weights(), rows.size()).split(owners, receivers);
    }

    @Override
    public void open() throws Exception {
        super.open();
        int width = schema.width();
        List<SortColumn> order = IntStream.concat(IntStream.of(width), IntStream.range(0, width))
                .mapToObj(column -> new SortColumn(column, false))
                .toList();
        pending = new HeldRows(order, scratchFolder());
        made = new BatchBuilder(outputWidth);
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
        pending.drain(this::take);
        take(null);
        passOnRows();
    }

    /** Takes the next rows in the order of keys, or null after the last. */
    private void take(@Nullable Batch rows) {
        try {
            for (int row = 0; rows != null && row < rows.size(); row++) {
                String next = (String)
                        Objects.requireNonNull(rows.column(rows.width() - 1).get(row));
                if (change == null || !next.equals(key)) {
                    endKey();
                    key = next;
                    setCurrentKey(next);
                    change = change(next);
                }
                change.add(rows, row);
            }
            if (rows == null) {
                endKey();
            }
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    private void endKey() throws Exception {
        if (change != null) {
            change.end(made);
            change = null;
            if (made.isFull()) {
                passOnRows();
            }
        }
    }

    private void passOnRows() {
        if (!made.isEmpty()) {
            emit(new ResultMessage.Rows(time, made.build()));
        }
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
