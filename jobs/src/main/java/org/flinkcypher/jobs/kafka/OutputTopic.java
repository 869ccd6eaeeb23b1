package org.flinkcypher.jobs.kafka;

import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.flinkcypher.jobs.output.UsageException;

/** A topic that a job writes exactly once, in transactions that commit with its checkpoints. */
public final class OutputTopic {
    private static final String SCHEME = "kafka://";
    private static final String QUERY = "{query}";
    private static final Pattern ADDRESS = Pattern.compile(SCHEME + "([^/@]+)/([^/?]+)");

    /** The most that a broker allows by default. What a checkpoint has not committed by then is lost. */
    private static final String TRANSACTION_MILLIS = "900000";

    private final Cluster cluster;
    private final String name;

    private OutputTopic(Cluster cluster, String name) {
        this.cluster = cluster;
        this.name = name;
    }

    public static boolean isAddress(String destination) {
        return destination.startsWith("kafka:");
    }

    /** Reads {@code kafka://SERVERS/TOPIC}. */
    public static OutputTopic at(String address, Map<String, String> properties) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new UsageException("A topic is written kafka://HOST:PORT/TOPIC. Client properties go after --kafka");
        }
        try {
            return new OutputTopic(Cluster.of(parts.group(1), properties, System.getenv()), parts.group(2));
        } catch (IllegalArgumentException unset) {
            throw new UsageException(String.valueOf(unset.getMessage()));
        }
    }

    /** Whether the name stands for a topic of its own for each query. */
    boolean isPerQuery() {
        return name.contains(QUERY);
    }

    OutputTopic of(String query) {
        return new OutputTopic(cluster, name.replace(QUERY, query));
    }

    /** Asks the broker, so a topic that cannot be reached or is missing shows before the job starts. */
    int partitions() {
        return cluster.ask(name, admin -> Cluster.describe(admin, name))
                .partitions()
                .size();
    }

    /** Writes each text as the value of a record without a key. */
    public void writeTexts(DataStream<String> texts, String what) {
        int unused = partitions();
        write(
                texts.map(text -> new Outgoing(null, null, text), Outgoing.TYPE)
                        .name("Records of " + what)
                        .uid("records of " + what)
                        .setParallelism(texts.getParallelism()),
                what);
    }

    /** @param what tells this stream from the job's others, the same from run to run */
    void write(DataStream<Outgoing> records, String what) {
        Properties settings = cluster.withDefaults(Map.of(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TRANSACTION_MILLIS,
                ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName(),
                ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName()));
        try {
            requireCommitsInTime(
                    records, new ProducerConfig(settings).getInt(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG));
        } catch (KafkaException wrong) {
            throw cluster.failure(name, wrong);
        }
        // Two jobs with one prefix abort each other's transactions. A resumed job finds its last prefix in its state.
        Object prefix = Objects.requireNonNullElse(
                settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG), "flink-cypher-" + UUID.randomUUID());
        records.sinkTo(KafkaSink.<Outgoing>builder()
                        .setKafkaProducerConfig(settings)
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix(prefix + "-" + what + "-out")
                        .setRecordSerializer(Outgoing.to(name))
                        .build())
                .name("Write " + what + " to topic " + name)
                .uid("topic:" + what)
                .setParallelism(records.getParallelism());
    }

    /** The broker would abort a transaction that waits too long for its checkpoint, and Flink would only log that. */
    private static void requireCommitsInTime(DataStream<Outgoing> records, int timeoutMillis) {
        long interval = records.getExecutionEnvironment().getCheckpointInterval();
        if (interval > timeoutMillis / 3) {
            throw new UsageException(
                    "Checkpoints every " + interval + " ms are too rare for transactions that time out after "
                            + timeoutMillis + " ms. Take at least three in that time, or raise transaction.timeout.ms");
        }
    }
}
