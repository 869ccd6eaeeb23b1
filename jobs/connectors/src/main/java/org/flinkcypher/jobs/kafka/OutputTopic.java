package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.OutputSpec;
import org.flinkcypher.jobs.output.history.OutputWiring;
import org.flinkcypher.jobs.output.history.StartMode;

/** The address of a topic that a job writes exactly once. */
public final class OutputTopic implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String SCHEME = "kafka://";
    private static final String QUERY = "{query}";
    private static final Pattern ADDRESS = Pattern.compile(SCHEME + "([^/@]+)/([^/?]+)");

    final Cluster cluster;
    final String name;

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
        return named(name.replace(QUERY, query));
    }

    OutputTopic named(String other) {
        return new OutputTopic(cluster, other);
    }

    /**
     * Writes each text as the value of a record without a key. Any number of jobs and streams may share the topic.
     *
     * @param what tells this stream from the job's others, the same from run to run
     */
    public void writeTexts(DataStream<String> texts, String what) {
        ProducerSettings producer = producerOfTexts();
        boolean recorded = OutputWiring.takesCheckpoints(texts.getExecutionEnvironment());
        TopicOutput.Use use = recorded ? TopicOutput.Use.REPORTS : TopicOutput.Use.LAST_REPORTS;
        OutputWiring wiring =
                OutputWiring.unchecked(spec("output of " + what, "", List.of(what), producer, use), StartMode.LOG);
        DataStream<Outgoing> records = texts.map(
                        text -> new Outgoing(Snapshots.INITIAL, null, null, text), Outgoing.TYPE)
                .name("Records of " + what)
                .uid("records of " + what)
                .setParallelism(texts.getParallelism());
        // These operators finish with a file. Flink then resumes only if it knows each by its uid, and if none shares a
        // task with one that has not finished, as in a savepoint of release 0.1.0, which had no packer.
        wiring.add(new Packer(this, what, producer)
                .after(records)
                .uid("chunks of " + what)
                .startNewChain());
        wiring.commit();
    }

    /** The same without a job. A topic that cannot take the texts shows at once, and each call returns when the broker has them. */
    public Consumer<List<String>> textWriter() {
        Properties settings = new Properties();
        settings.putAll(producerOfTexts().properties());
        // The topic's transactional id would shut out a job that writes to it.
        settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        return texts -> {
            try (Producer<byte[], byte[]> producer = new KafkaProducer<>(settings)) {
                List<Future<RecordMetadata>> sent = texts.stream()
                        .map(text -> producer.send(new ProducerRecord<>(name, text.getBytes(StandardCharsets.UTF_8))))
                        .toList();
                sent.forEach(Cluster::await);
            } catch (KafkaException failed) {
                throw cluster.failure(name, failed);
            }
        };
    }

    private ProducerSettings producerOfTexts() {
        ProducerSettings producer = ProducerSettings.askFor(this);
        if (producer.needsKeys()) {
            throw new UsageException("The " + this
                    + " is compacted, and dead letters have no key. Choose a topic with cleanup.policy=delete.");
        }
        return producer;
    }

    OutputSpec spec(String uid, String form, List<String> queries, ProducerSettings producer, TopicOutput.Use use) {
        return new OutputSpec(
                toString(),
                uid,
                form,
                queries,
                use.stagesInState(),
                writer -> new TopicOutput(this, producer, use, writer));
    }

    @Override
    public String toString() {
        return "topic " + name + " at " + cluster;
    }
}
