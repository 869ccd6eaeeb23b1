package org.flinkcypher.jobs.kafka;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.jobs.kafka.format.RecordParser;
import org.flinkcypher.jobs.kafka.format.TransactionEnd;
import org.flinkcypher.jobs.kafka.log.EndLane;
import org.flinkcypher.jobs.kafka.log.Lane;
import org.flinkcypher.jobs.kafka.log.Sequencer;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * The topics in which Debezium says more of a database than its changes: where transactions end, and that it is alive.
 * Their names follow from the database's, which only its records tell.
 */
final class Companions implements AutoCloseable {
    private static final int MOST_WAITING_ENDS = 10_000;

    /** A connector makes these topics when it first writes to them. */
    private static final long LOOK_EVERY_MILLIS = 500;

    private static final String SAVED_PREFIX = "transactions of ";

    private final Sequencer<?> sequencer;
    private final Map<String, List<PartitionSplit>> saved;
    private final Map<String, Transactions> transactions = new HashMap<>();
    private final Map<String, PartitionsReader> heartbeats = new HashMap<>();
    private final Map<String, Long> lookedAt = new HashMap<>();

    Companions(Sequencer<?> sequencer, Map<String, List<PartitionSplit>> saved) {
        this.sequencer = sequencer;
        this.saved = saved;
    }

    /** Takes the topics of changes by the names of their sources, and returns whether more is known to be waiting. */
    boolean read(Map<String, ChangeTopic> topics) {
        long now = System.currentTimeMillis();
        sequencer.databases().forEach((database, sources) -> {
            if (EndWatcher.isDue(lookedAt.getOrDefault(database, 0L), LOOK_EVERY_MILLIS, now)) {
                lookedAt.put(database, now);
                lookFor(
                        database,
                        sources.stream()
                                .map(source -> Objects.requireNonNull(topics.get(source)))
                                .toList());
            }
        });
        boolean more = false;
        for (Transactions topic : transactions.values()) {
            more |= topic.read();
        }
        for (Map.Entry<String, PartitionsReader> topic : heartbeats.entrySet()) {
            more |= topic.getValue().read((record, cursor, at) -> {
                long written = RecordIntake.timestamp(record, at);
                sequencer.noteHeartbeat(topic.getKey(), written, cursor.knownAt(record.offset(), written, at));
            });
        }
        return more;
    }

    Map<String, List<PartitionSplit>> splits() {
        Map<String, List<PartitionSplit>> splits =
                new HashMap<>(Maps.filterKeys(saved, name -> name.startsWith(SAVED_PREFIX)));
        transactions.forEach((database, topic) -> splits.put(SAVED_PREFIX + database, topic.splits()));
        return splits;
    }

    @Override
    public void close() {
        transactions.values().forEach(topic -> topic.reader.close());
        heartbeats.values().forEach(PartitionsReader::close);
    }

    private void lookFor(String database, List<ChangeTopic> topics) {
        ChangeTopic any = topics.stream()
                .filter(topic -> topic.topic().transactions() != null)
                .findFirst()
                .orElse(topics.get(0));
        Topic changes = any.topic();
        String named = changes.transactions();
        if (changes.format().kind() != TopicFormat.Kind.DEBEZIUM || (database.isEmpty() && named == null)) {
            return;
        }
        if (!transactions.containsKey(database) && !Topic.NO_TRANSACTIONS.equals(named)) {
            Topic topic = changes.companion(Objects.requireNonNullElse(named, database + ".transaction"));
            any.partitions().lookUp(topic.topic()).ifPresent(found -> {
                Transactions opened = new Transactions(database, topic);
                transactions.put(database, opened);
                List<PartitionSplit> before = saved.getOrDefault(SAVED_PREFIX + database, List.of());
                boolean isSame = !before.isEmpty()
                        && before.get(0).topicId().equals(found.topicId().toString());
                opened.add(isSame ? before : topic.splits(found), !isSame && !before.isEmpty());
            });
        }
        if (!heartbeats.containsKey(database)) {
            Topic topic = changes.companion("__debezium-heartbeat." + database);
            any.partitions().lookUp(topic.topic()).ifPresent(found -> {
                PartitionsReader reader = new PartitionsReader(topic);
                heartbeats.put(database, reader);
                reader.add(topic.splits(found)).forEach(reader::skipToLast);
            });
        }
    }

    private final class Transactions {
        final PartitionsReader reader;
        private final String database;
        private final RecordParser parser;
        private final Map<PartitionCursor, EndLane> lanes = new LinkedHashMap<>();

        Transactions(String database, Topic topic) {
            this.database = database;
            parser = topic.format().parser();
            reader = new PartitionsReader(topic);
        }

        /** @param remade whether the topic has taken the place of the one that was read before */
        void add(List<PartitionSplit> splits, boolean remade) {
            for (PartitionCursor cursor : reader.add(splits)) {
                EndLane lane = sequencer.addEndLane(database, cursor.partition(), cursor.offset());
                if (remade || cursor.hasLostHead() || cursor.offset() < cursor.firstOffset()) {
                    lane.noteGap();
                }
                cursor.acceptLostHead();
                lanes.put(cursor, lane);
            }
        }

        boolean read() {
            add(reader.newPartitions(), false);
            lanes.forEach((cursor, lane) -> reader.pause(cursor, lane.size() > MOST_WAITING_ENDS));
            boolean more = reader.read(this::accept);
            lanes.forEach((cursor, lane) ->
                    lane.standsAt(cursor.offset(), cursor.isCaughtUp() ? cursor.caughtUpAt() : Lane.BEHIND));
            return more;
        }

        List<PartitionSplit> splits() {
            return lanes.entrySet().stream()
                    .map(each -> each.getKey().split().from(each.getValue().bookmark()))
                    .toList();
        }

        private void accept(ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now) {
            if (record.value() == null) {
                return;
            }
            long written = RecordIntake.timestamp(record, now);
            try {
                Objects.requireNonNull(lanes.get(cursor))
                        .add(
                                TransactionEnd.parse(parser, record.value()).orElse(null),
                                record.offset(),
                                written,
                                cursor.knownAt(record.offset(), written, now));
            } catch (BadDataException bad) {
                throw new BadDataException(
                        bad.at(RecordIntake.place(record)).getMessage() + ". If this is not the"
                                + " connector's transaction topic, name that under 'transactions', or say 'transactions: none'");
            }
        }
    }
}
