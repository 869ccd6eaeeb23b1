package org.flinkcypher.jobs.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;

/**
 * Makes a record of each line that the format {@code jsonl} writes. All changes of a row go to one partition, and so stay
 * in order. Marks go to every partition. Records have no key, so a compacted topic, which would lose diffs, refuses them.
 */
public record ChangeRecords(ResultLayout layout, int partitions) implements FlatMapFunction<ResultMessage, Outgoing> {

    public DataStream<Outgoing> after(DataStream<ResultMessage> rows) {
        return QueryOutput.inOrder(rows)
                .flatMap(this, Outgoing.TYPE)
                .name("Records of " + layout.schema().name())
                .setParallelism(rows.getParallelism());
    }

    @Override
    public void flatMap(ResultMessage message, Collector<Outgoing> out) throws IOException {
        if (message instanceof ResultMessage.Failing) {
            out.collect(Outgoing.failingFrom(message.time()));
            return;
        }
        List<String> lines = lines(message);
        if (message instanceof ResultMessage.Rows rows) {
            Batch batch = rows.rows();
            long[] hashes = batch.keys(IntStream.range(0, batch.width()).toArray());
            int line = 0;
            for (int row = 0; row < batch.size(); row++) {
                int partition = layout.schema().ordered() && !layout.changes()
                        ? 0
                        : Math.floorMod(Long.hashCode(hashes[row]), partitions);
                for (long copies = layout.changes() ? 1 : batch.weight(row); copies > 0; copies--) {
                    out.collect(new Outgoing(message.time(), partition, null, lines.get(line++)));
                }
            }
        } else {
            for (int partition = 0; partition < partitions; partition++) {
                for (String mark : lines) {
                    out.collect(new Outgoing(message.time(), partition, null, mark));
                }
            }
            out.collect(Outgoing.endOf(message.time()));
        }
    }

    private List<String> lines(ResultMessage message) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        ResultWriter writer = new JsonLinesFormat().open(text, layout);
        if (message instanceof ResultMessage.Rows rows) {
            writer.write(rows.time(), rows.rows());
        } else {
            writer.complete(message.time());
        }
        writer.finish();
        return text.toString(UTF_8).lines().toList();
    }
}
