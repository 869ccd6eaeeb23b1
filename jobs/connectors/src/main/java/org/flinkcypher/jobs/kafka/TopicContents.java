package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.TopicPartition;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.ChangeLine;
import org.jspecify.annotations.Nullable;

/** The rows that an output topic holds, and the transactions that release 0.1.0 has left open in it. */
record TopicContents(OutputTopic topic, Admin admin) {
    /** That release took a new transactional id for each subtask and checkpoint. */
    private static final Pattern EARLIER_ID = Pattern.compile(".*-out-\\d+-(\\d{1,18})");

    /** How many offsets at the end of a partition are searched for a later snapshot. */
    private static final int TAIL = 10_000;

    private List<TopicPartition> partitions() {
        return Cluster.describe(admin, topic.name).partitions().stream()
                .map(partition -> new TopicPartition(topic.name, partition.partition()))
                .toList();
    }

    boolean isEmpty() {
        try (CommittedRecords records = new CommittedRecords(topic.cluster, partitions())) {
            return records.read(records.starts(), records.ends(), record -> false);
        }
    }

    /** Whether the broker has deleted the start of a partition. */
    boolean isTrimmed() {
        try (CommittedRecords records = new CommittedRecords(topic.cluster, partitions())) {
            return records.starts().values().stream().anyMatch(offset -> offset > 0);
        }
    }

    void readAll(ThrowingConsumer<Outgoing, Exception> rows) throws Exception {
        abortEarlierTransactions();
        try (CommittedRecords records = new CommittedRecords(topic.cluster, partitions())) {
            records.<Exception>read(records.starts(), records.ends(), record -> {
                rows.accept(
                        new Outgoing(Snapshots.INITIAL, record.partition(), text(record.key()), text(record.value())));
                return true;
            });
        }
    }

    void requireEndsAt(long checkpoint, long snapshot) {
        if (earlierTransactions().stream().anyMatch(id -> checkpointOf(id) <= checkpoint)) {
            throw new UsageException(
                    "The " + topic + " has rows that release 0.1.0 has not committed. Resume with that "
                            + "release and stop it with a savepoint, or start afresh with --reconcile in place of --resume.");
        }
        try (CommittedRecords records = new CommittedRecords(topic.cluster, partitions())) {
            Map<TopicPartition, Long> ends = records.ends();
            Map<TopicPartition, Long> tails = new HashMap<>(records.starts());
            ends.forEach((partition, end) -> tails.merge(partition, end - TAIL, Math::max));
            if (!records.read(tails, ends, record -> record.key() != null || isThrough(snapshot, record.value()))) {
                throw new UsageException("The " + topic + " holds results written after the checkpoint to resume from, "
                        + "which would be written twice. Resume from the latest one, or start afresh with --reconcile in "
                        + "place of --resume.");
            }
        }
    }

    private static boolean isThrough(long snapshot, byte @Nullable [] value) {
        return ChangeLine.parse(text(value))
                .map(line -> line.time() <= snapshot)
                .orElse(true);
    }

    /** They would hide all later rows until they time out. */
    void abortEarlierTransactions() {
        List<String> ids = earlierTransactions();
        if (!ids.isEmpty()) {
            Cluster.await(admin.fenceProducers(ids).all());
        }
    }

    private List<String> earlierTransactions() {
        List<Long> open = Cluster.await(admin.describeProducers(partitions()).all()).values().stream()
                .flatMap(partition -> partition.activeProducers().stream())
                .filter(producer -> producer.currentTransactionStartOffset().isPresent())
                .map(ProducerState::producerId)
                .toList();
        if (open.isEmpty()) {
            return List.of();
        }
        return Cluster.await(admin.listTransactions(new ListTransactionsOptions().filterProducerIds(open))
                        .all())
                .stream()
                .map(TransactionListing::transactionalId)
                .filter(EARLIER_ID.asMatchPredicate())
                .toList();
    }

    private static long checkpointOf(String id) {
        Matcher parts = EARLIER_ID.matcher(id);
        return parts.matches() ? Long.parseLong(parts.group(1)) : Long.MAX_VALUE;
    }

    private static @Nullable String text(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
