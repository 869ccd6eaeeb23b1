package org.flinkcypher.jobs.source.mapping;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.jspecify.annotations.Nullable;

/** Makes a node's sorted list of labels, and shares it among the rows that have the same. */
final class LabelLists {
    private static final int MOST_KEPT = 1024;

    private final List<String> common;
    private final Map<Object, List<String>> known = new HashMap<>();

    LabelLists(List<String> common) {
        this.common = List.copyOf(new TreeSet<>(common));
    }

    static String type(@Nullable Object cell) {
        if (cell == null || cell.toString().isBlank()) {
            throw new BadDataException("The relationship has no type");
        }
        return name(cell).strip();
    }

    /** @param cell a list, or text with {@code ;} between the labels */
    List<String> of(@Nullable Object cell) {
        if (cell == null) {
            return common;
        }
        if (known.size() == MOST_KEPT) {
            known.clear();
        }
        return known.computeIfAbsent(cell, this::make);
    }

    private List<String> make(Object cell) {
        TreeSet<String> labels = new TreeSet<>(common);
        for (Object label : cell instanceof List<?> list ? list : Conversion.split(name(cell))) {
            labels.add(name(label));
        }
        return List.copyOf(labels);
    }

    private static String name(@Nullable Object value) {
        if (value == null || value instanceof List<?> || value instanceof Map<?, ?>) {
            throw new BadDataException(BadDataException.quote(String.valueOf(value)) + " is not a name");
        }
        return value.toString();
    }
}
