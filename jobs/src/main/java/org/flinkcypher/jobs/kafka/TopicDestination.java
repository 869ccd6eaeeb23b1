package org.flinkcypher.jobs.kafka;

import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.RowText;
import org.flinkcypher.jobs.output.UsageException;

/**
 * Results as records of a topic.
 *
 * @param changes whether the job is continuous
 * @param key the columns by which rows are written as upserts; empty to write them as the format {@code jsonl} does
 */
public record TopicDestination(OutputTopic topic, boolean changes, boolean marks, List<String> key)
        implements Destination {

    @Override
    public void attach(List<QueryOutput> outputs) {
        boolean shared = outputs.size() > 1 && !topic.isPerQuery();
        if (shared && !key.isEmpty()) {
            throw new UsageException("With --key each query needs a topic of its own. Put {query} in the topic's name");
        }
        for (QueryOutput output : outputs) {
            ResultSchema schema = output.schema();
            OutputTopic own = topic.of(schema.name());
            int partitions = own.partitions();
            own.write(
                    key.isEmpty()
                            ? lines(output, new ResultLayout(schema, changes, marks, shared), partitions)
                            : new Upserts(RowText.of(schema, key, "--key"), RowText.whole(schema))
                                    .after(output, "Upserts", Outgoing.TYPE),
                    schema.name());
        }
    }

    private DataStream<Outgoing> lines(QueryOutput output, ResultLayout layout, int partitions) {
        DataStream<ResultMessage> rows = marks ? output.gathered() : output.parallel();
        return rows.flatMap(new ChangeRecords(layout, partitions), Outgoing.TYPE)
                .name("Records of " + layout.schema().name())
                .setParallelism(rows.getParallelism());
    }
}
