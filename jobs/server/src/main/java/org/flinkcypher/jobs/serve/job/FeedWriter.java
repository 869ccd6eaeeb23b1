package org.flinkcypher.jobs.serve.job;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.ThrowingConsumer;
import org.flinkcypher.api.ChangesByKey;
import org.flinkcypher.cluster.KeyGroups;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.kafka.AddedTopic;
import org.flinkcypher.jobs.kafka.Upserts;
import org.flinkcypher.jobs.output.ChangeRecords;
import org.flinkcypher.jobs.output.KeyRule;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.ResultLayout;
import org.jspecify.annotations.Nullable;

/** Turns the messages of one output into the records of its topic, as {@code watch} would write them. */
final class FeedWriter implements Closeable {
    private final TopicFeed feed;
    private final Consumer<String> setKey;

    /** Starts the keys of its state. A topic's own key is its name, which has no space. */
    private final String prefix;

    private final @Nullable Keyed keyed;

    private record Keyed(KeyRule rule, KeyRule.Opened state, ChangesByKey changes) {}

    FeedWriter(TopicFeed feed, KeyedStateStore store, Consumer<String> setKey, Path scratchFolder) throws IOException {
        this.feed = feed;
        this.setKey = setKey;
        String own = feed.choice().place() + " " + feed.revision() + " ";
        prefix = own;
        KeyRule rule = feed.rule();
        if (rule == null) {
            keyed = null;
            return;
        }
        KeyRule.Opened state = rule.open(store);
        keyed = new Keyed(
                rule, state, new ChangesByKey(feed.columns().size(), rule.outputWidth(), scratchFolder, key -> {
                    setKey.accept(own + key);
                    return state.change(key);
                }));
    }

    String topic() {
        return feed.choice().place();
    }

    void write(ResultMessage message, AddedTopic topic) throws Exception {
        if (keyed == null) {
            writeRecords(message, topic);
        } else if (message instanceof ResultMessage.Rows rows) {
            keyed.changes()
                    .add(ChangesByKey.withKeys(rows.rows(), keyed.rule().key().texts(rows.rows())));
        } else {
            keyed.changes()
                    .endSnapshot(ThrowingConsumer.unchecked(
                            made -> writeRecords(new ResultMessage.Rows(message.time(), made), topic)));
        }
    }

    private void writeRecords(ResultMessage message, AddedTopic topic) throws Exception {
        List<Outgoing> records = new ArrayList<>();
        if (feed.choice().key().isEmpty()) {
            new ChangeRecords(new ResultLayout(feed.schema(), true, false, false), topic.partitions())
                    .flatMap(message, new RecordList(records));
        } else {
            Upserts.toRecords(message, new RecordList(records));
        }
        setKey.accept(topic());
        for (Outgoing record : records) {
            topic.write(record);
        }
    }

    /** Deletes its state. */
    void forget(KeyedStateBackend<String> backend) {
        if (keyed != null) {
            try (Stream<String> keys = KeyGroups.keysIn(backend, keyed.rule().stateName())) {
                for (String key : keys.filter(key -> key.startsWith(prefix)).toList()) {
                    setKey.accept(key);
                    keyed.state().forget();
                }
            }
        }
        close();
    }

    @Override
    public void close() {
        if (keyed != null) {
            keyed.changes().close();
        }
    }

    private record RecordList(List<Outgoing> records) implements Collector<Outgoing> {
        @Override
        public void collect(Outgoing record) {
            records.add(record);
        }

        @Override
        public void close() {}
    }
}
