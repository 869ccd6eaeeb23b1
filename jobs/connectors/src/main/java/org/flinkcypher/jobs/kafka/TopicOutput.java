package org.flinkcypher.jobs.kafka;

import com.google.common.util.concurrent.Striped;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.flinkcypher.jobs.kafka.RecordTopic.Stored;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.history.Output;
import org.flinkcypher.jobs.output.history.OutputRecord;
import org.flinkcypher.jobs.output.history.OutputRecord.Contents;
import org.jspecify.annotations.Nullable;

/**
 * A topic as an output. Rows are staged in keyed state, and go out in one short transaction with the record. No
 * transaction is open across a checkpoint, so none holds rows that the broker could abort for good.
 */
final class TopicOutput implements Output {
    /** The key of the record of a topic's one history. */
    private static final String RESULTS = "results";

    private static final int ATTEMPTS = 10;
    private static final long FIRST_PAUSE_MILLIS = 50;

    /** Writers that share a topic shut each other out and try again. Those of one process take turns instead. */
    private static final Striped<Lock> TURNS = Striped.lazyWeakLock(1024);

    enum Use {
        /** The changes of a watch with checkpoints. */
        CHANGES,
        /** Those of a watch without, in one transaction. */
        ALL_CHANGES,
        /** The answer of a query, in one transaction with no record. */
        ANSWER,
        /** Dead letters, beside those of other jobs. Each history has its own record. */
        REPORTS,
        /** Those of a job without checkpoints, written at its end with no record. */
        LAST_REPORTS;

        /** Otherwise rows go straight into the transaction, which cannot be tried again. */
        boolean stagesInState() {
            return this != ALL_CHANGES && this != ANSWER;
        }

        boolean keepsRecord() {
            return this != ANSWER && this != LAST_REPORTS;
        }

        boolean ownsTopic() {
            return this == CHANGES || this == ALL_CHANGES;
        }
    }

    private final OutputTopic topic;
    private final ProducerSettings settings;
    private final Use use;
    private final String key;
    private final @Nullable MapState<String, byte[]> chunks;
    private final Admin admin;
    private final RecordTopic records;
    private final TopicContents contents;
    private @Nullable Transactions transactions;
    private String topicId = "";

    TopicOutput(OutputTopic topic, ProducerSettings settings, Use use, Writer writer) {
        this.topic = topic;
        this.settings = settings;
        this.use = use;
        key = use.ownsTopic() ? RESULTS : writer.history();
        chunks = writer.state() == null
                ? null
                : writer.state()
                        .getMapState(new MapStateDescriptor<>(
                                "chunks-v1", Types.STRING, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        admin = Admin.create(topic.cluster.withDefaults(Map.of()));
        records = new RecordTopic(topic);
        contents = new TopicContents(topic, admin);
    }

    @Override
    public OutputRecord look() throws Exception {
        return explained(() -> look(false));
    }

    private OutputRecord look(boolean waits) throws IOException {
        Map<String, Stored> all = records.read(admin, describe(), waits);
        OutputRecord results = recordIn(all, RESULTS);
        if (results.contents() != Contents.NOTHING) {
            return results;
        }
        if (!use.ownsTopic()) {
            return recordIn(all, key);
        }
        return contents.isEmpty() && !contents.isTrimmed() ? results : OutputRecord.UNRECORDED;
    }

    private static OutputRecord recordIn(Map<String, Stored> all, String key) {
        Stored stored = all.get(key);
        return stored == null ? OutputRecord.NOTHING : stored.record();
    }

    private TopicDescription describe() {
        TopicDescription description = Cluster.describe(admin, topic.name);
        topicId = description.topicId().toString();
        return description;
    }

    @Override
    public boolean isTrimmed() throws Exception {
        return explained(contents::isTrimmed);
    }

    @Override
    public void readAll(ThrowingConsumer<Outgoing, Exception> rows) throws Exception {
        explained(() -> {
            contents.readAll(rows);
            return true;
        });
    }

    @Override
    public void requireEndsAt(long checkpoint, long snapshot) throws Exception {
        explained(() -> {
            contents.requireEndsAt(checkpoint, snapshot);
            return true;
        });
    }

    /** The name is a random one, a space and the query's. */
    @Override
    public String stage(String query, byte[] rows) throws Exception {
        String name = UUID.randomUUID() + " " + query;
        if (chunks != null) {
            chunks.put(name, rows);
            return name;
        }
        return explained(() -> {
            Objects.requireNonNull(transactions).send(query, rows);
            return name;
        });
    }

    @Override
    public boolean isStaged(String name) throws Exception {
        return chunks == null || chunks.contains(name);
    }

    @Override
    public void drop(String name) throws Exception {
        if (chunks != null) {
            chunks.remove(name);
        }
    }

    @Override
    public boolean claim(OutputRecord before, OutputRecord after, List<String> staged, long checkpoint)
            throws Exception {
        explained(() -> {
            if (use.keepsRecord()) {
                records.create(admin, describe());
            }
            if (use.ownsTopic()) {
                shutOutOtherIds();
            }
            return true;
        });
        return commit(before, after, List.of());
    }

    /** Those of release 0.1.0, and that of a writer with another {@code transactional.id}. */
    private void shutOutOtherIds() throws IOException {
        contents.abortEarlierTransactions();
        Stored last = records.read(admin, describe(), false).get(RESULTS);
        if (last != null && !last.transactionalId().equals(settings.transactionalId())) {
            Cluster.await(admin.fenceProducers(List.of(last.transactionalId())).all());
        }
    }

    @Override
    public boolean commit(OutputRecord before, OutputRecord after, List<String> staged) throws Exception {
        Lock turn = TURNS.get(topic.toString());
        turn.lockInterruptibly();
        try {
            boolean committed = explained(() -> commitRetrying(before, after, staged));
            for (String name : staged) {
                drop(name);
            }
            return committed;
        } finally {
            turn.unlock();
        }
    }

    /** A producer is also shut out when its transaction times out, when its id expires, or by a writer of other reports. */
    private boolean commitRetrying(OutputRecord before, OutputRecord after, List<String> staged) throws Exception {
        for (int attempt = 1; ; attempt++) {
            try {
                return tryCommit(before, after, staged);
            } catch (KafkaException failed) {
                closeProducer();
                boolean rowsAreGone = chunks == null && !staged.isEmpty();
                if (!Transactions.isShutOut(failed) || rowsAreGone || attempt == ATTEMPTS) {
                    throw failed;
                }
            }
            Thread.sleep(ThreadLocalRandom.current().nextLong(FIRST_PAUSE_MILLIS << attempt));
            // A new producer would shut out the topic's new writer.
            if (use.keepsRecord() && !List.of(before, after).contains(look(false))) {
                return false;
            }
        }
    }

    private boolean tryCommit(OutputRecord before, OutputRecord after, List<String> staged) throws Exception {
        if (transactions == null) {
            transactions = new Transactions(topic, settings);
            OutputRecord found = use.keepsRecord() ? look(true) : before;
            if (!found.equals(before)) {
                return found.equals(after);
            }
        }
        if (chunks != null) {
            for (String name : staged) {
                transactions.send(name.substring(name.indexOf(' ') + 1), chunks.get(name));
            }
        }
        if (use.keepsRecord()) {
            transactions.send("the record", records.write(key, new Stored(after, topicId, settings.transactionalId())));
        }
        transactions.commit();
        return true;
    }

    private <T> T explained(Callable<T> action) throws Exception {
        try {
            return action.call();
        } catch (KafkaException failed) {
            if (Transactions.isShutOut(failed)) {
                throw new TopicException(
                        "The broker has ended a transaction for the " + topic + ". Either another job "
                                + "writes to it, or the rows took longer than transaction.timeout.ms, which --kafka can raise.");
            }
            throw topic.cluster.failure(topic.name, failed);
        }
    }

    private void closeProducer() {
        if (transactions != null) {
            transactions.close();
            transactions = null;
        }
    }

    @Override
    public void close() {
        try {
            closeProducer();
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
