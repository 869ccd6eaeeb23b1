package org.flinkcypher.jobs.kafka;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.history.Committer;
import org.jspecify.annotations.Nullable;

/** Writes, exactly once, a topic that was named while the job runs. The caller keeps the keyed state at one key for it. */
public final class AddedTopic implements Closeable {
    private final int partitions;
    private final Committer committer;
    private final Packing packing;

    /** @param saved what its committer gave, if the job was restored with that */
    public AddedTopic(
            AllowedTopics allowed, String name, RuntimeContext task, KeyedStateStore state, byte @Nullable [] saved)
            throws IOException {
        OutputTopic topic = allowed.named(name);
        ProducerSettings producer = ProducerSettings.askFor(topic);
        partitions = producer.partitions();
        committer = Committer.ofAddedOutput(
                topic.spec(name, "serve", List.of(name), producer, TopicOutput.Use.CHANGES), task, state, saved);
        packing = new Packing(topic, "the query", producer, committer::accept);
    }

    public int partitions() {
        return partitions;
    }

    public Committer committer() {
        return committer;
    }

    public void write(Outgoing record) throws Exception {
        packing.add(record);
    }

    public void reachBarrier(long checkpoint) throws Exception {
        packing.flush();
        committer.reachBarrier(checkpoint);
    }

    @Override
    public void close() throws IOException {
        committer.close();
    }
}
