package org.flinkcypher.jobs.kafka;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.kafka.TopicOutput.Use;
import org.flinkcypher.jobs.output.Alerts;
import org.flinkcypher.jobs.output.ChangeRecords;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.Difference;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.output.history.OutputSpec;
import org.flinkcypher.jobs.output.history.OutputWiring;

/** Results as records of one topic, or of one for each query. */
public final class TopicDestination implements Destination {
    private final OutputRequest request;
    private final List<String> key;
    private final List<Target> targets = new ArrayList<>();

    private record Target(OutputTopic topic, ProducerSettings producer, List<String> queries, OutputWiring wiring) {}

    /** @param key the columns by which rows are written as upserts; empty to write them as the format {@code jsonl} does */
    public TopicDestination(
            OutputTopic address,
            List<String> queries,
            OutputRequest request,
            List<String> key,
            boolean takesCheckpoints)
            throws Exception {
        this.request = request;
        this.key = key;
        if (queries.size() > 1 && !address.isPerQuery() && !key.isEmpty()) {
            throw new UsageException("With --key each query needs a topic of its own. Put {query} in the topic's name");
        }
        Use use = !request.changes() ? Use.ANSWER : takesCheckpoints ? Use.CHANGES : Use.ALL_CHANGES;
        String form = request.form(key.isEmpty() ? "--format jsonl" : "--key " + String.join(",", key));
        List<List<String>> groups =
                address.isPerQuery() ? queries.stream().map(List::of).toList() : List.of(queries);
        for (List<String> group : groups) {
            OutputTopic topic = address.of(group.get(0));
            ProducerSettings producer = ProducerSettings.askFor(topic);
            if (producer.needsKeys() && key.isEmpty()) {
                throw new UsageException(
                        "The " + topic + " is compacted, so its records need a key. Name the columns with --key, "
                                + "or choose a topic with cleanup.policy=delete.");
            }
            OutputSpec spec = topic.spec("output topic:" + topic.name, form, group, producer, use);
            targets.add(new Target(
                    topic, producer, group, OutputWiring.of(spec, request.changes() ? request : request.asLog())));
        }
    }

    @Override
    public long neededSnapshot() {
        return targets.stream()
                .mapToLong(target -> target.wiring().neededSnapshot())
                .max()
                .orElse(Snapshots.INITIAL);
    }

    @Override
    public void attach(List<QueryOutput> outputs) {
        for (Target target : targets) {
            for (QueryOutput output : outputs) {
                String query = output.schema().name();
                if (target.queries().contains(query)) {
                    target.wiring().follow(output);
                    target.wiring()
                            .add(new Packer(target.topic(), query, target.producer()).after(records(output, target)));
                }
            }
            target.wiring().commit();
        }
    }

    private DataStream<Outgoing> records(QueryOutput result, Target target) {
        ResultSchema schema = result.schema();
        boolean reconciles = target.wiring().reconciles();
        DataStream<Outgoing> records;
        if (key.isEmpty()) {
            QueryOutput shown = Alerts.of(result, request);
            ResultLayout layout = new ResultLayout(
                    schema, request.changes(), request.marks(), target.queries().size() > 1);
            records = new ChangeRecords(layout, target.producer().partitions())
                    .after(request.marks() || reconciles ? shown.gathered() : shown.parallel());
        } else {
            records = Upserts.of(result, key, request.label(), reconciles);
        }
        Difference difference = key.isEmpty() ? request.differenceOfLines() : new Difference.OfUpserts();
        return reconciles ? target.wiring().reconciled(schema.name(), request.label(), records, difference) : records;
    }
}
