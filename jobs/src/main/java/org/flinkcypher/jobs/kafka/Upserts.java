package org.flinkcypher.jobs.kafka;

import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.PerKeyOperator;
import org.flinkcypher.jobs.output.RowText;
import org.jspecify.annotations.Nullable;

/**
 * Writes a key's row whenever it changes, and a tombstone when the key has none left. Of several rows with one key, that
 * whose text sorts first is the key's row. State is the whole result as text, so that the next row can step in.
 */
@SuppressWarnings("NullAway.Init")
final class Upserts extends PerKeyOperator<Outgoing> {
    private static final long serialVersionUID = 1L;

    private final RowText whole;
    private transient MapState<String, Long> copies;
    private transient ValueState<String> written;

    Upserts(RowText key, RowText whole) {
        super(key);
        this.whole = whole;
    }

    @Override
    public void open() throws Exception {
        copies = getPartitionedState(new MapStateDescriptor<>("copies-v1", Types.STRING, Types.LONG));
        written = getPartitionedState(new ValueStateDescriptor<>("written-v1", Types.STRING));
    }

    @Override
    protected void change(long time, String key, List<RowChange> changes) throws Exception {
        String before = written.value();
        String first = before;
        for (RowChange change : changes) {
            String row = whole.text(change.rows(), change.row());
            long count = Objects.requireNonNullElse(copies.get(row), 0L) + change.weight();
            if (count < 0) {
                throw changedOnResume();
            } else if (count == 0) {
                copies.remove(row);
            } else {
                copies.put(row, count);
                first = earlier(first, row);
            }
        }
        if (first != null && !copies.contains(first)) {
            first = null;
            for (String row : copies.keys()) {
                first = earlier(first, row);
            }
        }
        if (!Objects.equals(first, before)) {
            if (first == null) {
                written.clear();
            } else {
                written.update(first);
            }
            output.collect(new StreamRecord<>(new Outgoing(time, null, key, first)));
        }
    }

    @Override
    protected void passOn(ResultMessage mark) {
        output.collect(new StreamRecord<>(
                mark instanceof ResultMessage.Failing
                        ? Outgoing.failingFrom(mark.time())
                        : Outgoing.endOf(mark.time())));
    }

    private static String earlier(@Nullable String first, String row) {
        return first == null || row.compareTo(first) < 0 ? row : first;
    }
}
