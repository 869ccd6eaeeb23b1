package org.flinkcypher.jobs.output;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.state.column.Batch;

/**
 * Groups each snapshot's changes by some columns. It runs as one subtask, which therefore owns the keyed state of every
 * key. Snapshots arrive whole between barriers, so what it buffers is never part of a checkpoint.
 */
public abstract class PerKeyOperator<T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<ResultMessage, T> {
    private static final long serialVersionUID = 1L;

    private final RowText key;
    private final TreeMap<String, List<RowChange>> pending = new TreeMap<>();
    private long time;

    public record RowChange(Batch rows, int row) {
        public long weight() {
            return rows.weight(row);
        }
    }

    protected PerKeyOperator(RowText key) {
        this.key = key;
    }

    /** Takes all that one snapshot changes under one key. Keyed state is that of this key. */
    protected abstract void change(long time, String key, List<RowChange> changes) throws Exception;

    protected void endSnapshot(long time) {}

    /** Takes a message that is not rows, after the changes before it. */
    protected abstract void passOn(ResultMessage mark);

    /** For a row that leaves although it never came, or state that was kept by other columns. */
    protected static BadDataException changedOnResume() {
        return new BadDataException("--key and --alert cannot be added or changed when a job resumes."
                + " Start afresh, or give the query a new name and a new output, which gets its whole answer");
    }

    public final DataStream<T> after(QueryOutput input, String name, TypeInformation<T> type) {
        return input.gathered()
                .keyBy(message -> "", Types.STRING)
                .transform(name + " " + input.schema().name(), type, this)
                .uid(name + ":" + input.schema().name())
                .setParallelism(1);
    }

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        ListState<String> saved =
                context.getOperatorStateStore().getListState(new ListStateDescriptor<>("key-v1", Types.STRING));
        List<String> columns = ImmutableList.copyOf(saved.get());
        if (!columns.isEmpty() && !columns.equals(key.names())) {
            throw changedOnResume();
        }
        saved.update(key.names());
    }

    @Override
    public final void processElement(StreamRecord<ResultMessage> element) throws Exception {
        if (element.getValue() instanceof ResultMessage.Rows rows) {
            if (rows.time() != time) {
                finish();
                time = rows.time();
            }
            for (int row = 0; row < rows.rows().size(); row++) {
                pending.computeIfAbsent(key.text(rows.rows(), row), unused -> new ArrayList<>(2))
                        .add(new RowChange(rows.rows(), row));
            }
        } else {
            finish();
            passOn(element.getValue());
        }
    }

    @Override
    public final void finish() throws Exception {
        for (Map.Entry<String, List<RowChange>> changes : pending.entrySet()) {
            setCurrentKey(changes.getKey());
            change(time, changes.getKey(), changes.getValue());
        }
        pending.clear();
        endSnapshot(time);
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) {
        Preconditions.checkState(pending.isEmpty(), "A checkpoint has split the snapshot at %s", time);
    }
}
