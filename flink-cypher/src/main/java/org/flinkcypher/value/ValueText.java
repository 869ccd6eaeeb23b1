package org.flinkcypher.value;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as text. Temporal values are ISO 8601, and map keys are sorted, so identical values read the same. */
public final class ValueText {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
    private static final int BRIEF_LENGTH = 60;

    private final StringBuilder text = new StringBuilder();
    private final int stopAfter;

    private ValueText(int stopAfter) {
        this.stopAfter = stopAfter;
    }

    /** What {@code toString()} gives: a string is itself, and anything else its {@link #literal}. */
    public static String of(@Nullable Object value) {
        return value instanceof String string ? string : literal(value);
    }

    /** As Cypher shows it: {@code ['a', 1.0, (:Person {name: 'Ada'})]}. */
    public static String literal(@Nullable Object value) {
        return new ValueText(Integer.MAX_VALUE).append(value).toString();
    }

    /** For messages: the literal, cut short where it is long. */
    public static String brief(@Nullable Object value) {
        StringBuilder text = new ValueText(BRIEF_LENGTH).append(value);
        return text.length() <= BRIEF_LENGTH ? text.toString() : text.substring(0, BRIEF_LENGTH) + "...";
    }

    /** For messages: {@code a string ('abc')}. */
    public static String describe(@Nullable Object value) {
        return value == null ? "null" : ValueKind.of(value).description() + " (" + brief(value) + ")";
    }

    private StringBuilder append(@Nullable Object value) {
        if (value instanceof String string) {
            text.append('\'')
                    .append(string.replace("\\", "\\\\").replace("'", "\\'"))
                    .append('\'');
        } else if (value instanceof BigDecimal decimal) {
            text.append(decimal.toPlainString());
        } else if (value instanceof List<?> list) {
            text.append('[');
            for (int i = 0; i < list.size() && text.length() <= stopAfter; i++) {
                text.append(i == 0 ? "" : ", ");
                append(list.get(i));
            }
            text.append(']');
        } else if (value instanceof Map<?, ?> map) {
            appendMap(map);
        } else if (value instanceof NodeValue node) {
            appendEntity('(', node.labels(), node.properties(), ')');
        } else if (value instanceof RelationshipValue relationship) {
            appendEntity('[', List.of(relationship.type()), relationship.properties(), ']');
        } else if (value instanceof PathValue path) {
            appendPath(path);
        } else if (value instanceof ZonedDateTime time) {
            DateTimeFormatter.ISO_ZONED_DATE_TIME.formatTo(time, text);
        } else if (value instanceof LocalDateTime time) {
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.formatTo(time, text);
        } else if (value instanceof OffsetTime time) {
            DateTimeFormatter.ISO_OFFSET_TIME.formatTo(time, text);
        } else if (value instanceof LocalTime time) {
            DateTimeFormatter.ISO_LOCAL_TIME.formatTo(time, text);
        } else {
            text.append(value);
        }
        return text;
    }

    private void appendMap(Map<?, ?> map) {
        List<?> keys = map.keySet().stream().sorted(Ordering.ORDER).toList();
        text.append('{');
        for (int i = 0; i < keys.size() && text.length() <= stopAfter; i++) {
            text.append(i == 0 ? "" : ", ").append(name((String) keys.get(i))).append(": ");
            append(map.get(keys.get(i)));
        }
        text.append('}');
    }

    private void appendEntity(char open, List<String> labels, Map<String, Object> properties, char close) {
        text.append(open);
        labels.forEach(label -> text.append(':').append(name(label)));
        if (!properties.isEmpty()) {
            text.append(labels.isEmpty() ? "" : " ");
            appendMap(properties);
        }
        text.append(close);
    }

    private void appendPath(PathValue path) {
        append(path.nodes().get(0));
        for (int i = 0; i < path.relationships().size(); i++) {
            RelationshipValue relationship = path.relationships().get(i);
            boolean forwards = relationship.start() == path.nodes().get(i).id();
            text.append(forwards ? "-" : "<-");
            append(relationship).append(forwards ? "->" : "-");
            append(path.nodes().get(i + 1));
        }
    }

    private static String name(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
    }
}
