package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.ChangesByKey;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.KeyRule;
import org.flinkcypher.jobs.output.KeyedByColumns;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.RowText;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Writes a key's row whenever it changes, and a tombstone when the key has none left. Of several rows with one key, that
 * whose text sorts first is the key's row. State is the whole result as text, so that the next row can step in.
 */
public record Upserts(RowText key, RowText whole) implements KeyRule {
    /** @param option where the columns were named, for a message */
    public static Upserts by(ResultSchema schema, List<String> columns, String option) {
        return new Upserts(RowText.of(schema, columns, option), RowText.whole(schema));
    }

    /** @param gathered whether the records must be one stream in snapshot order, and not just in order for each key */
    static DataStream<Outgoing> of(QueryOutput result, List<String> key, String label, boolean gathered) {
        QueryOutput upserts = KeyedByColumns.after(result, by(result.schema(), key, "--key"), "Upserts", label);
        DataStream<ResultMessage> messages = gathered ? upserts.gathered() : upserts.parallel();
        return QueryOutput.inOrder(messages)
                .flatMap(Upserts::toRecords, Outgoing.TYPE)
                .name("Records of " + result.schema().name())
                .setParallelism(messages.getParallelism());
    }

    public static void toRecords(ResultMessage message, Collector<Outgoing> out) {
        long time = message.time();
        if (message instanceof ResultMessage.Rows upserts) {
            Batch rows = upserts.rows();
            for (int row = 0; row < rows.size(); row++) {
                out.collect(new Outgoing(time, null, (String) rows.column(0).get(row), (String)
                        rows.column(1).get(row)));
            }
        } else {
            out.collect(message instanceof ResultMessage.Failing ? Outgoing.failingFrom(time) : Outgoing.endOf(time));
        }
    }

    @Override
    public int outputWidth() {
        return 2;
    }

    @Override
    public String stateName() {
        return "written-v1";
    }

    @Override
    public Opened open(KeyedStateStore state) throws IOException {
        return new State(
                new RowText.Writer(whole),
                state.getMapState(new MapStateDescriptor<>("copies-v1", Types.STRING, Types.LONG)),
                state.getState(new ValueStateDescriptor<>(stateName(), Types.STRING)));
    }

    private record State(RowText.Writer texts, MapState<String, Long> copies, ValueState<String> written)
            implements Opened {
        @Override
        public void forget() {
            copies.clear();
            written.clear();
        }

        @Override
        public ChangesByKey.KeyChange change(String key) throws IOException {
            String before = written.value();
            return new ChangesByKey.KeyChange() {
                private @Nullable String first = before;

                @Override
                public void add(Batch rows, int row) throws Exception {
                    String text = texts.text(rows, row);
                    long count = Objects.requireNonNullElse(copies.get(text), 0L) + rows.weight(row);
                    if (count < 0) {
                        throw KeyRule.changedOnResume();
                    } else if (count == 0) {
                        copies.remove(text);
                    } else {
                        copies.put(text, count);
                        first = earlier(first, text);
                    }
                }

                @Override
                public void end(BatchBuilder upserts) throws Exception {
                    if (first != null && !copies.contains(first)) {
                        first = null;
                        for (String text : copies.keys()) {
                            first = earlier(first, text);
                        }
                    }
                    if (!Objects.equals(first, before)) {
                        if (first == null) {
                            written.clear();
                        } else {
                            written.update(first);
                        }
                        upserts.addValues(Arrays.asList(key, first), 1);
                    }
                }
            };
        }
    }

    private static String earlier(@Nullable String first, String row) {
        return first == null || row.compareTo(first) < 0 ? row : first;
    }
}
