package org.flinkcypher.benchmark.peer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.flinkcypher.benchmark.data.Answer;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the output of the one job in this process. Flink SQL has no snapshots, so its load counts as done when the sum
 * first equals the right initial answer. Only that answer and the last are printed.
 */
final class SqlResult implements Sink<RowData> {
    private static final long serialVersionUID = 1L;

    private static final List<String> COLUMNS = new ArrayList<>();
    private static final CountDownLatch LOADED = new CountDownLatch(1);
    private static final List<ObjectNode> INITIAL = new ArrayList<>();

    /** The output so far, less the initial answer. */
    private static final Map<List<@Nullable Object>, Long> SURPLUS = new HashMap<>();

    private static boolean continuous;
    private static int endedWriters;

    private final boolean[] text;

    SqlResult(boolean[] text) {
        this.text = text;
    }

    static synchronized void begin(List<String> columns) {
        COLUMNS.addAll(columns);
    }

    static synchronized void releaseChangesAt(List<String> initialAnswer) throws IOException {
        continuous = true;
        for (String line : initialAnswer) {
            ObjectNode row = (ObjectNode) Answer.JSON.readTree(line);
            List<@Nullable Object> values = new ArrayList<>();
            for (String column : COLUMNS) {
                JsonNode value = row.path(column);
                values.add(value.isNumber() ? (Object) value.longValue() : value.textValue());
            }
            INITIAL.add(row);
            add(values, -1);
        }
    }

    static void awaitInitialAnswer() throws InterruptedException {
        LOADED.await();
    }

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
        int writers = context.getTaskInfo().getNumberOfParallelSubtasks();
        return new SinkWriter<>() {
            @Override
            public void write(RowData row, Context unused) {
                List<@Nullable Object> values = new ArrayList<>(text.length);
                for (int c = 0; c < text.length; c++) {
                    values.add(
                            row.isNullAt(c) ? null : text[c] ? row.getString(c).toString() : (Object) row.getLong(c));
                }
                boolean comes = row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
                add(values, comes ? 1 : -1);
            }

            @Override
            public void flush(boolean endOfInput) {
                if (endOfInput) {
                    endWriter(writers);
                }
            }

            @Override
            public void close() {}
        };
    }

    private static synchronized void add(List<@Nullable Object> values, long weight) {
        SURPLUS.merge(values, weight, (before, added) -> before + added == 0 ? null : before + added);
        if (continuous && SURPLUS.isEmpty() && LOADED.getCount() > 0) {
            INITIAL.forEach(row -> System.out.println("{\"time\":null,\"diff\":1,\"row\":" + row + "}"));
            System.out.println("{\"time\":null}");
            LOADED.countDown();
        }
    }

    private static synchronized void endWriter(int writers) {
        if (++endedWriters < writers) {
            return;
        }
        StringBuilder out = new StringBuilder();
        SURPLUS.forEach((values, weight) -> {
            ObjectNode row = Answer.JSON.createObjectNode();
            for (int c = 0; c < values.size(); c++) {
                row.putPOJO(COLUMNS.get(c), values.get(c));
            }
            out.append(
                    continuous
                            ? "{\"time\":1,\"diff\":" + weight + ",\"row\":" + row + "}\n"
                            : (row + "\n").repeat(weight.intValue()));
        });
        System.out.print(continuous ? out + "{\"time\":1}\n" : out.toString());
        System.out.flush();
    }
}
