package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.kafka.format.DatabaseDecoder;
import org.flinkcypher.jobs.kafka.log.SequencerState;
import org.flinkcypher.jobs.source.LogSource;
import org.flinkcypher.jobs.source.MergingSource;
import org.flinkcypher.jobs.source.TopicsRead;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.flinkcypher.jobs.source.reader.SplitQueue;

/**
 * All topics of a graph that hold change events of databases. They are one source with one reader, since a transaction
 * may lie in any of them.
 */
record DatabaseSource(List<Input> topics, BadRecords badRecords) implements MergingSource, LogSource, Serializable {
    private static final String NAME = "change events";

    record Input(Topic topic, DatabaseDecoder decoder, FedTables feed) implements Serializable {}

    @Override
    public MergingSource with(MergingSource later) {
        List<Input> all = new ArrayList<>(topics);
        for (Input input : ((DatabaseSource) later).topics) {
            if (all.stream()
                    .anyMatch(other -> other.topic().name().equals(input.topic().name()))) {
                throw Graph.sourcesOfOneName(input.topic().name());
            }
            all.add(input);
        }
        return new DatabaseSource(List.copyOf(all), badRecords);
    }

    @Override
    public GraphSource after(TopicsRead start) {
        return new DatabaseSource(
                topics.stream()
                        .map(input -> new Input(input.topic().after(start), input.decoder(), input.feed()))
                        .toList(),
                badRecords);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Set<String> tables() {
        return topics.stream()
                .flatMap(input -> input.feed().tables().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public List<String> inputs(String table) {
        return topics.stream()
                .filter(input -> input.feed().tables().contains(table))
                .map(input -> input.topic().name())
                .toList();
    }

    @Override
    public SourceTiming timing() {
        return SourceTiming.live(
                        topics.stream()
                                .mapToLong(input -> input.topic().timing().disorder())
                                .max()
                                .orElse(0),
                        topics.stream().anyMatch(input -> input.topic().timing().eventTimeOnly()))
                .orderedBy(SourceTiming.Order.DATABASE);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        DatabaseSplit first = FormatOnePositions.in(environment, unread(request));
        return environment
                .fromSource(
                        new FlinkSource(this, request, first.encode()),
                        WatermarkStrategy.noWatermarks(),
                        NAME,
                        MESSAGES)
                .uid(TopicSource.UID_PREFIX + NAME)
                .setParallelism(1);
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        try (DatabaseReader reader = new DatabaseReader(this, request, unread(request))) {
            TopicReader.readToEnd(() -> reader.read(out), reader::isFinished);
        }
    }

    /** Those of the topics that feed a table which the job reads. */
    List<Input> wanted(SourceRequest request) {
        return topics.stream()
                .filter(input -> input.feed().tables().stream().anyMatch(request::reads))
                .toList();
    }

    /** What the job wants of one topic, which has a place of its own among each table's inputs. */
    SourceRequest requestOf(Input input, SourceRequest request) {
        Map<String, SourceRequest.Table> tables = new LinkedHashMap<>();
        request.tables().forEach((name, table) -> {
            int place = inputs(name).indexOf(input.topic().name());
            if (place >= 0) {
                tables.put(
                        name,
                        new SourceRequest.Table(
                                table.index(),
                                table.source() + place,
                                table.projection(),
                                table.settings(),
                                table.need()));
            }
        });
        return new SourceRequest(request.schema(), request.bounded(), request.every(), request.through(), tables);
    }

    /** Asks the brokers, so that a missing topic shows before the job starts. */
    private DatabaseSplit unread(SourceRequest request) {
        Map<String, List<PartitionSplit>> partitions = new HashMap<>();
        wanted(request)
                .forEach(input ->
                        partitions.put(input.topic().name(), input.topic().splits()));
        return new DatabaseSplit(partitions, SequencerState.FRESH);
    }

    /** @param first the encoded split of a job that has none of its own yet */
    @SuppressWarnings("ArrayRecordComponent")
    private record FlinkSource(DatabaseSource source, SourceRequest request, byte[] first)
            implements Source<SourceMessage, DatabaseSplit, List<DatabaseSplit>> {
        @Override
        public Boundedness getBoundedness() {
            return request.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
        }

        @Override
        public SourceReader<SourceMessage, DatabaseSplit> createReader(SourceReaderContext context) {
            return new DatabaseSourceReader(
                    context, request.bounded(), split -> new DatabaseReader(source, request, split));
        }

        @Override
        public SplitEnumerator<DatabaseSplit, List<DatabaseSplit>> createEnumerator(
                SplitEnumeratorContext<DatabaseSplit> context) throws IOException {
            return restoreEnumerator(context, List.of(DatabaseSplit.decode(first)));
        }

        @Override
        public SplitEnumerator<DatabaseSplit, List<DatabaseSplit>> restoreEnumerator(
                SplitEnumeratorContext<DatabaseSplit> context, List<DatabaseSplit> waiting) {
            return new SplitQueue<>(context, waiting, Comparator.comparing(DatabaseSplit::splitId));
        }

        @Override
        public SimpleVersionedSerializer<DatabaseSplit> getSplitSerializer() {
            return new DatabaseSplit.Serializer();
        }

        @Override
        public SimpleVersionedSerializer<List<DatabaseSplit>> getEnumeratorCheckpointSerializer() {
            return new DatabaseSplit.UnassignedSerializer();
        }
    }
}
