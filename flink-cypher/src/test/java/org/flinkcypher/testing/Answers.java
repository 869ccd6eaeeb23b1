package org.flinkcypher.testing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;

/**
 * Writes rows as text that is equal where two answers agree: floats to ten digits, and elements without their ids.
 *
 * @param unorderedLists whether the query leaves the order within lists open
 * @param mixedNumbers whether it leaves open which of 1 and 1.0 stands for both
 */
public record Answers(boolean unorderedLists, boolean mixedNumbers) {
    public String text(Object value) {
        if (value instanceof Double number) {
            return mixedNumbers && Equality.isWhole(number)
                    ? Long.toString(number.longValue())
                    : String.format(Locale.ROOT, "%.9e", number + 0.0);
        } else if (value instanceof BigDecimal number) {
            return mixedNumbers ? text(number.doubleValue()) : number.toPlainString() + "m";
        } else if (value instanceof List<?> list) {
            Stream<String> items = list.stream().map(this::text);
            return (unorderedLists ? items.sorted() : items).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, String> entries = new TreeMap<>();
            map.forEach((key, item) -> entries.put(key, text(item)));
            return entries.toString();
        } else if (value instanceof NodeValue node) {
            return text(Map.of("labels", node.labels(), "properties", node.properties()));
        } else if (value instanceof RelationshipValue relationship) {
            return text(Map.of("type", relationship.type(), "properties", relationship.properties()));
        } else if (value instanceof PathValue path) {
            return text(Map.of("nodes", path.nodes(), "relationships", path.relationships()));
        }
        return ValueText.literal(value);
    }

    public String row(List<?> values) {
        return values.stream().map(this::text).collect(Collectors.joining(" | "));
    }

    /** How often each row comes. */
    public Map<String, Long> bag(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(this::row, TreeMap::new, Collectors.counting()));
    }
}
