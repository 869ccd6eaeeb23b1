package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How one topic is written.
 *
 * @param needsKeys whether the topic is known to be compacted
 * @param properties all of the producer's, which may hold secrets
 * @param largestRecord the most bytes that a record's key and value are known to be allowed
 * @param limitedBy the setting behind that limit, with its value
 */
record ProducerSettings(int partitions, boolean needsKeys, Properties properties, long largestRecord, String limitedBy)
        implements Serializable {
    /** The most that a broker allows by default. */
    private static final String TRANSACTION_MILLIS = "900000";

    /** What Kafka's format adds to a batch of one record, at most. */
    private static final int RECORD_OVERHEAD = 92;

    private static final int BATCH_BYTES = 1 << 16;

    /** Asks the broker, so a topic that cannot be reached or is missing shows before the job starts. */
    static ProducerSettings askFor(OutputTopic topic) {
        return topic.cluster.ask(topic.name, admin -> {
            int partitions = Cluster.describe(admin, topic.name).partitions().size();
            Config settings = settingsOf(admin, topic.name);
            ConfigEntry limit = settings.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
            ConfigEntry cleanup = settings.get(TopicConfig.CLEANUP_POLICY_CONFIG);
            int topicLimit = limit == null ? Integer.MAX_VALUE : Integer.parseInt(limit.value());
            Properties properties = properties(topic, topicLimit);
            ProducerConfig producer = new ProducerConfig(properties);
            Map<String, Long> limits = new HashMap<>();
            limits.put("--kafka max.request.size", (long) producer.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG));
            limits.put("--kafka buffer.memory", producer.getLong(ProducerConfig.BUFFER_MEMORY_CONFIG));
            // The broker measures a batch after compression.
            if (producer.getString(ProducerConfig.COMPRESSION_TYPE_CONFIG).equals("none")) {
                limits.put("the topic's max.message.bytes", (long) topicLimit);
            }
            Map.Entry<String, Long> least =
                    limits.entrySet().stream().min(Map.Entry.comparingByValue()).orElseThrow();
            return new ProducerSettings(
                    partitions,
                    cleanup != null && cleanup.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                    properties,
                    least.getValue() - RECORD_OVERHEAD,
                    least.getKey() + ", now " + least.getValue());
        });
    }

    /** Empty for a user who may not read them. The broker then refuses an unfit record itself. */
    private static Config settingsOf(Admin admin, String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            return Cluster.await(Objects.requireNonNull(
                    admin.describeConfigs(List.of(resource)).values().get(resource)));
        } catch (AuthorizationException hidden) {
            return new Config(List.of());
        }
    }

    /** @throws KafkaException if a property is wrong */
    private static Properties properties(OutputTopic topic, int topicLimit) {
        Properties properties = topic.cluster.withDefaults(Map.of(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                TRANSACTION_MILLIS,
                ProducerConfig.BATCH_SIZE_CONFIG,
                Integer.toString(Math.min(BATCH_BYTES, topicLimit)),
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                "flink-cypher"));
        // The topic's limit is the one to raise, so the client's own lies just above it.
        if (topicLimit < Integer.MAX_VALUE) {
            properties.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(topicLimit + 1));
        }
        properties.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName());
        properties.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName());
        // One id for all writers of a topic: each ends the open transaction of the last, and shuts that writer out.
        properties.compute(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG, (name, prefix) -> prefix + "-" + topic.name + "-writer");
        return properties;
    }

    String transactionalId() {
        return properties.getProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    }

    @Override
    public String toString() {
        return transactionalId();
    }
}
