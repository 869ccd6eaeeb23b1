package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.jspecify.annotations.Nullable;

/**
 * Neo4j's change events, as its Kafka connector or its procedure writes them, turned into objects of an element log.
 *
 * @param numericIds whether an id is only the number that ends an element id, as in an APOC export
 */
public record Neo4jDecoder(boolean numericIds) implements DatabaseDecoder {
    /** The schema of the value in each field of the connector's EXTENDED wrapper. */
    private static final ImmutableMap<String, JsonNode> WRAPPED = wrapperFields();

    @Override
    public DatabaseRecord read(byte @Nullable [] key, byte[] value, long timestamp) {
        return DatabaseRecord.of(
                RecordParser.JSON, value, message -> stamp(message, timestamp), message -> change(message, timestamp));
    }

    private Stamp stamp(ConnectJson message, long timestamp) {
        JsonNode event = event(message).value();
        if (!event.has("eventType")) {
            throw new BadDataException("The record has no 'eventType', so it is not a Neo4j change event");
        }
        // An element id is a kind, the database's id and a number.
        List<String> id = Splitter.on(':').splitToList(event.path("elementId").asText(""));
        String database = id.size() == 3 ? id.get(1) : "";
        long time = time(message, timestamp);
        JsonNode transaction = message.value().path("txId");
        boolean placed = transaction.isIntegralNumber();
        return new Stamp(
                database,
                "",
                time,
                placed
                        ? new LogPosition(
                                transaction.asLong(),
                                message.value().path("seq").asLong())
                        : LogPosition.NONE,
                placed,
                placed ? transaction.asText() : "at " + time,
                0,
                Stamp.Phase.STREAMED);
    }

    /** The connector's value strategy ENTITY_EVENT leaves out all but the event. */
    private static boolean isBare(ConnectJson message) {
        return message.value().has("eventType");
    }

    private static ConnectJson event(ConnectJson message) {
        return isBare(message) ? message : message.field("event");
    }

    private static long time(ConnectJson message, long timestamp) {
        return isBare(message)
                ? timestamp
                : commitTime(message.field("metadata").field("txCommitTime"));
    }

    private Optional<Decoded> change(ConnectJson message, long timestamp) {
        ConnectJson event = event(message);
        ConnectJson metadata = message.field("metadata");
        Map<String, Object> element = identity(event.value());
        long time = time(message, timestamp);
        String operation = event.value().path("operation").asText();
        return Optional.of(
                switch (operation) {
                    case "c", "CREATE" -> write(element, event, time);
                    case "u", "UPDATE" ->
                        metadata.value().path("captureMode").asText().equals("FULL")
                                ? write(element, event, time)
                                : patch(element, event, time);
                    case "d", "DELETE" -> Decoded.delete(element, time);
                    default ->
                        throw new BadDataException("Neo4j has no operation " + BadDataException.quote(operation));
                });
    }

    @Override
    public Optional<Decoded> tombstone(byte[] key, long timestamp) {
        throw new BadDataException("The record has no value, so it is not a Neo4j change event");
    }

    private Map<String, Object> identity(JsonNode event) {
        String eventType = event.path("eventType").asText();
        Map<String, Object> element = new LinkedHashMap<>();
        switch (eventType) {
            case "n", "NODE" -> element.put("type", "node");
            case "r", "RELATIONSHIP" -> {
                element.put("type", "relationship");
                element.put("label", event.path("type").asText());
                element.put("start", Map.of("id", id(event.path("start"))));
                element.put("end", Map.of("id", id(event.path("end"))));
            }

            default -> throw new BadDataException("Neo4j has no eventType " + BadDataException.quote(eventType));
        }
        element.put("id", id(event));
        return element;
    }

    private String id(JsonNode entity) {
        String id = entity.path("elementId").asText("");
        if (id.isEmpty()) {
            throw new BadDataException("The event, its start or its end has no 'elementId'");
        }
        return numericIds ? id.substring(id.lastIndexOf(':') + 1) : id;
    }

    private static Decoded write(Map<String, Object> element, ConnectJson event, long time) {
        ConnectJson after = event.field("state").field("after");
        element.put("properties", properties(after));
        element.put("labels", List.copyOf(labels(after)));
        return Decoded.write(element, time);
    }

    /** What only the state before names was removed. The event's own labels are all that the node had. */
    private static Decoded patch(Map<String, Object> element, ConnectJson event, long time) {
        ConnectJson before = event.field("state").field("before");
        ConnectJson after = event.field("state").field("after");
        Map<String, Object> properties = properties(after);
        Set<String> changed = new LinkedHashSet<>(properties.keySet());
        before.value().path("properties").fieldNames().forEachRemaining(changed::add);
        Set<String> labels = labels(event);
        labels.removeAll(labels(before));
        labels.addAll(labels(after));
        element.put("properties", properties);
        element.put("labels", List.copyOf(labels));
        return new Decoded(element, new Change(Change.Kind.PATCH, changed, time));
    }

    private static Set<String> labels(ConnectJson holder) {
        Set<String> labels = new LinkedHashSet<>();
        holder.value().path("labels").forEach(label -> labels.add(label.asText()));
        return labels;
    }

    private static Map<String, Object> properties(ConnectJson state) {
        Map<String, Object> properties = new LinkedHashMap<>();
        state.field("properties")
                .forEachField(
                        "'state.after.properties'",
                        (name, value) -> unwrapped(value).putInto(properties, name));
        return properties;
    }

    /** Neo4j stores no maps, so an object is a wrapper, or in COMPACT mode a duration or a point. */
    private static ConnectJson unwrapped(ConnectJson property) {
        JsonNode value = property.value();
        if (!value.isObject() || value.has("srid")) {
            return property;
        }
        if (value.has("nanoseconds")) {
            return new ConnectJson(value, named("Duration"));
        }
        // Early releases of the connector name no type, and fill just one field.
        String type = value.has("type")
                ? value.path("type").asText()
                : WRAPPED.keySet().stream()
                        .filter(value::hasNonNull)
                        .findFirst()
                        .orElse("");
        JsonNode schema = WRAPPED.get(type);
        if (schema == null || !value.hasNonNull(type)) {
            throw new BadDataException(BadDataException.quote(value) + " is not a value that Neo4j's connector writes");
        }
        return new ConnectJson(value.path(type), schema);
    }

    private static long commitTime(ConnectJson time) {
        try {
            return ZonedDateTime.parse(unwrapped(time).value().asText())
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException unreadable) {
            throw new BadDataException("The event has no commit time in 'metadata.txCommitTime'");
        }
    }

    private static ImmutableMap<String, JsonNode> wrapperFields() {
        ImmutableMap<String, JsonNode> scalars = ImmutableMap.<String, JsonNode>builder()
                .put("B", typed("boolean"))
                .put("I64", typed("int64"))
                .put("F64", typed("double"))
                .put("S", typed("string"))
                .put("BA", typed("bytes"))
                .put("TLD", named("LocalDate"))
                .put("TLDT", named("LocalDateTime"))
                .put("TLT", named("LocalTime"))
                .put("TZDT", named("ZonedDateTime"))
                .put("TOT", named("OffsetTime"))
                .put("TD", named("Duration"))
                .put("SP", typed("struct"))
                .buildOrThrow();
        ImmutableMap.Builder<String, JsonNode> all = ImmutableMap.builder();
        all.putAll(scalars);
        scalars.forEach((type, schema) -> all.put(
                type.equals("TZDT") ? "LZDT" : "L" + type, typed("array").set("items", schema)));
        return all.buildOrThrow();
    }

    private static ObjectNode typed(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }

    private static ObjectNode named(String type) {
        return JsonNodeFactory.instance.objectNode().put("name", "org.neo4j.connectors.kafka." + type);
    }
}
