package org.flinkcypher.jobs.serve.job;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.RunnableWithException;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.jobs.kafka.AddedTopic;
import org.flinkcypher.jobs.kafka.AllowedTopics;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputTakenException;
import org.flinkcypher.jobs.output.history.StoredJson;
import org.flinkcypher.jobs.serve.link.Endpoints;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * Writes the outputs of a server's queries. An output that can never go on, as after a row that is too large, ends alone. A
 * broker that is out of reach fails the job, which then loses nothing.
 */
@SuppressWarnings("NullAway.Init")
public final class TopicsOperator extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<ResultBundle, Void> {
    private static final long serialVersionUID = 1L;

    private final UUID job;
    private final AllowedTopics allowed;

    private transient ListState<byte[]> state;
    private transient KeyedStateStore keyed;

    /** By topic. One stays until it has no output and no rows to commit. */
    private transient Map<String, AddedTopic> topics;

    /** By their names in the stream. */
    private transient Map<String, FeedWriter> writers;

    private transient Map<String, String> failures;

    private record Saved(Map<String, byte[]> topics, List<String> outputs, Map<String, String> failures) {}

    private TopicsOperator(UUID job, AllowedTopics allowed) {
        this.job = job;
        this.allowed = allowed;
    }

    public static void after(DataStream<ResultBundle> feeds, UUID job, AllowedTopics allowed) {
        feeds.keyBy(bundle -> "", Types.STRING)
                .transform("Write topics", Types.VOID, new TopicsOperator(job, allowed))
                .uid("served topics")
                .forceNonParallel();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(
                        new ListStateDescriptor<>("topics", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        keyed = context.getKeyedStateStore();
        topics = new HashMap<>();
        writers = new HashMap<>();
        failures = new HashMap<>();
    }

    @Override
    public void open() throws Exception {
        for (byte[] bytes : state.get()) {
            Saved saved = StoredJson.read(bytes, Saved.class, "The checkpoint");
            failures.putAll(saved.failures());
            for (String output : saved.outputs()) {
                writer(output);
            }
            for (Map.Entry<String, byte[]> topic : saved.topics().entrySet()) {
                guarded(topic.getKey(), () -> openTopic(topic.getKey(), topic.getValue()));
            }
        }
    }

    @Override
    public void processElement(StreamRecord<ResultBundle> element) throws Exception {
        for (ResultBundle.Part part : element.getValue().parts()) {
            FeedWriter writer = writer(part.query());
            if (part.message().equals(TopicFeeds.END)) {
                writer.forget(getKeyedStateBackend());
                writers.remove(part.query());
                failures.remove(part.query());
            } else if (!failures.containsKey(part.query())) {
                guarded(writer.topic(), () -> {
                    if (!topics.containsKey(writer.topic())) {
                        openTopic(writer.topic(), null);
                    }
                    writer.write(part.message(), Objects.requireNonNull(topics.get(writer.topic())));
                });
            }
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        for (Map.Entry<String, AddedTopic> topic : Map.copyOf(topics).entrySet()) {
            guarded(topic.getKey(), () -> topic.getValue().reachBarrier(checkpoint));
            if (!topic.getValue().committer().owesRows()
                    && outputsTo(topic.getKey()).isEmpty()) {
                closeTopic(topic.getKey());
            }
        }
        Endpoints.job(job).ifPresent(service -> failures.forEach(service::topicHasFailed));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        Map<String, byte[]> histories = new HashMap<>();
        for (Map.Entry<String, AddedTopic> topic : topics.entrySet()) {
            histories.put(topic.getKey(), topic.getValue().committer().save());
        }
        state.update(List.of(StoredJson.write(new Saved(histories, List.copyOf(writers.keySet()), failures))));
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        for (Map.Entry<String, AddedTopic> topic : Map.copyOf(topics).entrySet()) {
            guarded(topic.getKey(), () -> topic.getValue().committer().commitThrough(checkpoint));
        }
    }

    @Override
    public void close() throws Exception {
        if (topics != null) {
            try (Closer all = Closer.create()) {
                writers.values().forEach(all::register);
                topics.values().forEach(all::register);
            }
        }
        super.close();
    }

    private FeedWriter writer(String output) throws IOException {
        if (!writers.containsKey(output)) {
            Path scratch = Tasks.scratchFolder(this);
            writers.put(output, new FeedWriter(TopicFeed.parse(output), keyed, this::setCurrentKey, scratch));
        }
        return Objects.requireNonNull(writers.get(output));
    }

    private void openTopic(String name, byte @Nullable [] saved) throws Exception {
        AddedTopic topic = new AddedTopic(allowed, name, getRuntimeContext(), keyed, saved);
        topics.put(name, topic);
        topic.committer().start();
    }

    private void closeTopic(String name) throws IOException {
        AddedTopic topic = topics.remove(name);
        if (topic != null) {
            topic.close();
        }
    }

    private List<String> outputsTo(String topic) {
        return List.copyOf(Maps.filterValues(writers, writer -> writer.topic().equals(topic))
                .keySet());
    }

    /** Runs with the topic's state in reach. */
    private void guarded(String topic, RunnableWithException action) throws Exception {
        setCurrentKey(topic);
        try {
            action.run();
        } catch (BadDataException | UsageException | OutputTakenException lasting) {
            LOG.warn("The topic {} is no longer written: {}", topic, lasting.getMessage());
            outputsTo(topic).forEach(output -> failures.put(output, String.valueOf(lasting.getMessage())));
            closeTopic(topic);
        }
    }
}
