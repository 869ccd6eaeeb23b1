package org.flinkcypher.jobs.kafka;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A real Kafka broker on free loopback ports: one open listener, and one that asks for {@link #PASSWORD}. */
final class Broker implements AutoCloseable {
    static final String USER = "graph";
    static final String PASSWORD = "correct-horse-battery";

    private final Path folder = Files.createTempDirectory("broker");
    private final String servers = "127.0.0.1:" + ChildJvm.freePort();
    private final String securedServers = "127.0.0.1:" + ChildJvm.freePort();
    private final AtomicInteger topics = new AtomicInteger();
    private final ChildJvm process;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    private Broker() throws IOException {
        String controller = "127.0.0.1:" + ChildJvm.freePort();
        Path settings = Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%3$s
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s,CONTROLLER://%3$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=\
                org.apache.kafka.common.security.plain.PlainLoginModule required user_%4$s="%5$s";
                log.dirs=data
                log.retention.ms=-1
                log.message.timestamp.after.max.ms=9223372036854775807
                log.index.size.max.bytes=65536
                log.cleaner.dedupe.buffer.size=2000000
                log.cleaner.backoff.ms=500
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                broker.session.timeout.ms=120000
                """.formatted(
                        servers, securedServers, controller, USER, PASSWORD));
        process = new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of("-Xmx512m", "-Dorg.slf4j.simpleLogger.log.kafka.server=info"),
                Map.of(),
                FormatAndStart.class.getName(),
                List.of(settings.toString()));
        process.awaitWhileAlive().until(() -> process.errors().contains("Kafka Server started"));
        admin = Admin.create(Map.of("bootstrap.servers", servers));
        producer =
                new KafkaProducer<>(producerSettings(Map.of()), new ByteArraySerializer(), new ByteArraySerializer());
    }

    String servers() {
        return servers;
    }

    String securedServers() {
        return securedServers;
    }

    Admin admin() {
        return admin;
    }

    /** Creates a topic whose name begins with {@code prefix} and is used by no other test. */
    String newTopic(String prefix, int partitions, Map<String, String> settings)
            throws ExecutionException, InterruptedException {
        String name = prefix + "-" + topics.incrementAndGet();
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all()
                .get();
        ChildJvm.await()
                .ignoreExceptions()
                .until(() -> admin.describeTopics(List.of(name))
                        .allTopicNames()
                        .get()
                        .containsKey(name));
        return name;
    }

    KafkaProducer<String, String> producer(Map<String, Object> settings) {
        return new KafkaProducer<>(producerSettings(settings), new StringSerializer(), new StringSerializer());
    }

    private Map<String, Object> producerSettings(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(Map.of("bootstrap.servers", servers));
        // With several requests under way, a partition that is still being created can refuse the first alone.
        all.put("max.in.flight.requests.per.connection", 1);
        all.putAll(settings);
        return all;
    }

    /** Writes a record and waits until the broker has it. Single quotes in the key and value stand for double ones. */
    void send(String topic, int partition, Long time, String key, String value)
            throws ExecutionException, InterruptedException {
        sendBytes(topic, partition, time, bytes(json(key)), bytes(json(value)));
    }

    void sendBytes(String topic, int partition, Long time, byte[] key, byte[] value)
            throws ExecutionException, InterruptedException {
        producer.send(new ProducerRecord<>(topic, partition, time, key, value)).get();
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    /** What a consumer that reads only committed records finds in the topic now, partition by partition. */
    List<ConsumerRecord<String, String>> committed(String topic) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", servers, "isolation.level", "read_committed", "fetch.max.wait.ms", 20);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            }
            return records;
        }
    }

    static String json(String singleQuoted) {
        return singleQuoted == null ? null : singleQuoted.replace('\'', '"');
    }

    @Override
    public void close() throws IOException {
        try (process) {
            producer.close(Duration.ZERO);
            admin.close(Duration.ZERO);
        }
        MoreFiles.deleteRecursively(folder);
    }

    /** Gives every test that asks for a broker the same one, and stops it after the last test. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Broker.class;
        }

        @Override
        public Broker resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(Broker.class, type -> start(), Broker.class);
        }

        private static Broker start() {
            try {
                return new Broker();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static final class FormatAndStart {
        private FormatAndStart() {}

        public static void main(String[] settings) {
            StorageTool.execute(
                    new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", settings[0]}, System.out);
            Kafka.main(settings);
        }
    }
}
