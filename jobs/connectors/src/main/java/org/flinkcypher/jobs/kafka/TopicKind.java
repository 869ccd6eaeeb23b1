package org.flinkcypher.jobs.kafka;

import java.util.HashMap;
import java.util.Map;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.definition.Setting;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.SourceKind;
import org.flinkcypher.jobs.kafka.format.DebeziumDecoder;
import org.flinkcypher.jobs.kafka.format.Placeholder;
import org.flinkcypher.jobs.source.TopicsRead;

/** Reads a topic's entry in a graph definition. */
public final class TopicKind implements SourceKind {
    /** With snapshots a second apart, this leaves a change half a second to show within two. */
    private static final long DEFAULT_DISORDER_MILLIS = 500;

    @Override
    public String key() {
        return "topic";
    }

    @Override
    public Source read(Setting entry) {
        entry.allow(
                "topic",
                "servers",
                "properties",
                "name",
                "format",
                "registry",
                "disorder",
                "eventTimeOnly",
                "encodings",
                "placeholder",
                "ids",
                "transactions",
                "partial");
        String topic = topicName(entry.get("topic"));
        return new Topic(
                entry.find("name").map(Setting::text).orElse("topic " + topic),
                topic,
                cluster(entry),
                format(entry),
                SourceTiming.live(
                        entry.find("disorder").map(Setting::millis).orElse(DEFAULT_DISORDER_MILLIS),
                        entry.find("eventTimeOnly").map(Setting::flag).orElse(false)),
                entry.find("partial").map(Setting::flag).orElse(false),
                entry.find("transactions").map(TopicKind::topicName).orElse(null),
                TopicsRead.NONE);
    }

    private static String topicName(Setting setting) {
        String topic = setting.expandedText();
        if (!topic.matches("[\\w.-]{1,249}")) {
            throw setting.expected("one topic's name: letters, digits, '.', '_' and '-'");
        }
        return topic;
    }

    private static Cluster cluster(Setting entry) {
        Map<String, String> properties = new HashMap<>();
        entry.find("properties")
                .ifPresent(all -> all.entries().forEach((name, value) -> properties.put(name, value.rawText())));
        try {
            return Cluster.of(String.join(",", entry.get("servers").texts()), properties, System.getenv());
        } catch (IllegalArgumentException unset) {
            throw entry.wrong(String.valueOf(unset.getMessage()));
        }
    }

    private static TopicFormat format(Setting entry) {
        TopicFormat.Kind kind = entry.find("format")
                .map(name -> name.choice(TopicFormat.Kind.class))
                .orElse(entry.find("registry").isPresent() ? TopicFormat.Kind.AVRO : TopicFormat.Kind.JSON);
        if (kind == TopicFormat.Kind.AVRO && entry.find("registry").isEmpty()) {
            throw entry.get("format").wrong("'format: avro' needs the address of its schema 'registry'");
        }
        onlyIf(
                kind == TopicFormat.Kind.AVRO || kind == TopicFormat.Kind.DEBEZIUM,
                entry,
                "registry",
                "avro' or 'format: debezium");
        onlyIf(kind == TopicFormat.Kind.DEBEZIUM, entry, "encodings", "debezium");
        onlyIf(kind != TopicFormat.Kind.NEO4J, entry, "placeholder", "debezium");
        onlyIf(kind == TopicFormat.Kind.DEBEZIUM, entry, "transactions", "debezium");
        onlyIf(kind == TopicFormat.Kind.NEO4J, entry, "ids", "neo4j");
        Map<String, String> encodings = new HashMap<>();
        entry.find("encodings")
                .ifPresent(all -> all.entries().forEach((column, type) -> {
                    if (!DebeziumDecoder.isEncoding(type.text())) {
                        throw type.expected("a Debezium type, such as Decimal(2), Date, MicroTime or MicroTimestamp");
                    }
                    encodings.put(column, type.text());
                }));
        return new TopicFormat(
                kind,
                Map.copyOf(encodings),
                entry.find("placeholder").map(Setting::text).orElse(Placeholder.USUAL),
                entry.find("ids").map(ids -> ids.choice(TopicFormat.Ids.class)).orElse(null),
                entry.find("registry").map(SchemaRegistry::of).orElse(null));
    }

    private static void onlyIf(boolean applies, Setting entry, String key, String format) {
        if (!applies && entry.find(key).isPresent()) {
            throw entry.get(key).wrong("'" + key + "' needs 'format: " + format + "'");
        }
    }
}
