package org.flinkcypher.graph.change;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.flinkcypher.graph.Field;
import org.flinkcypher.value.Decimals;
import org.jspecify.annotations.Nullable;

/**
 * Turns what savepoints and snapshots of format 1 hold for a decimal back into one. That is a float, or for a whole
 * number an integer or, beyond 64 bits, its digits as text.
 */
public record FormatOneDecimals(Set<String> properties) implements Serializable {
    public static final FormatOneDecimals NONE = new FormatOneDecimals(Set.of());

    private static final Pattern LONG_WHOLE_NUMBER =
            Pattern.compile("-?[1-9][0-9]{18," + (Decimals.MAX_DIGITS - 1) + "}");

    public FormatOneDecimals {
        properties = Set.copyOf(properties);
    }

    public @Nullable Object convert(Field field, @Nullable Object value) {
        if (field.kind() == Field.Kind.PROPERTY && properties.contains(field.property())) {
            return decimal(value);
        }
        if (field.kind() == Field.Kind.PROPERTIES && !properties.isEmpty() && value instanceof Map<?, ?> all) {
            Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
            all.forEach((name, item) -> converted.put(name, properties.contains(name) ? decimal(item) : item));
            return converted;
        }
        return value;
    }

    private static @Nullable Object decimal(@Nullable Object value) {
        if (value instanceof Number number && Decimals.isFinite(number)) {
            return Decimals.of(number);
        }
        if (value instanceof String text && LONG_WHOLE_NUMBER.matcher(text).matches()) {
            return Decimals.parse(text);
        }
        return value instanceof List<?> items
                ? items.stream().map(FormatOneDecimals::decimal).toList()
                : value;
    }
}
