package org.flinkcypher.jobs.serve.job;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.flinkcypher.graph.live.LiveAnswers;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.ValueCodec;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Finds an answer's rows by the value of a column. A column gets its index when it is first asked by, and no checkpoint holds it. */
final class ColumnIndexes {
    private final LiveAnswers answers;
    private final String query;
    private final Map<Integer, Csr> byColumn = new HashMap<>();
    private @Nullable ScratchSpace space;

    ColumnIndexes(LiveAnswers answers, String query) {
        this.answers = answers;
        this.query = query;
    }

    void add(Batch changes) {
        byColumn.forEach((column, index) -> add(changes, column, index));
    }

    /** @param where by column, the text that its value must have */
    void find(List<String> columns, Map<String, String> where, Consumer<Batch> out) {
        if (where.isEmpty()) {
            answers.scan(query, out);
            return;
        }
        Map<Integer, Set<Object>> wanted = new LinkedHashMap<>();
        where.forEach((name, text) -> wanted.put(columns.indexOf(name), readings(text)));
        int first = wanted.keySet().iterator().next();
        CsrCursor cursor = indexBy(first, columns.size()).cursor();
        BatchBuilder found = new BatchBuilder(columns.size());
        for (long key : Objects.requireNonNull(wanted.get(first)).stream()
                .mapToLong(ColumnIndexes::hash)
                .distinct()
                .toArray()) {
            for (cursor.seek(key); cursor.next(); ) {
                if (wanted.entrySet().stream()
                        .allMatch(test -> test.getValue()
                                .contains(comparable(cursor.columns()[test.getKey()].get(cursor.row()))))) {
                    found.addRow(cursor.columns(), cursor.row(), cursor.weight());
                }
                if (found.isFull()) {
                    out.accept(found.build());
                }
            }
        }
        out.accept(found.build());
    }

    /** Forgets all indexes. */
    void close() {
        if (space != null) {
            space.close();
            space = null;
        }
        byColumn.clear();
    }

    private Csr indexBy(int column, int width) {
        ScratchSpace open = space != null ? space : new ScratchSpace(answers.scratchFolder(), ValueCodec.INSTANCE);
        space = open;
        return byColumn.computeIfAbsent(column, unused -> {
            Csr index = open.csr("by " + column, width);
            answers.scan(query, rows -> add(rows, column, index));
            return index;
        });
    }

    private static void add(Batch rows, int column, Csr index) {
        Column values = rows.column(column);
        long[] keys = new long[rows.size()];
        Arrays.setAll(
                keys, row -> values.tag(row) == Column.INTEGER ? values.bits(row) : hash(comparable(values.get(row))));
        index.add(keys, rows);
    }

    /** A URL has only text, so 7 finds the number in any of its forms, and also the text "7". */
    private static Set<Object> readings(String text) {
        Set<Object> readings = Sets.newHashSet(text);
        if (text.matches("-?\\d{1,40}(\\.\\d{1,40})?([eE][+-]?\\d{1,3})?")) {
            readings.add(comparable(new BigDecimal(text)));
            if (Longs.tryParse(text) == null) {
                readings.add(comparable(Double.valueOf(text)));
            }
        }
        return readings;
    }

    /** A number by its value, a node or relationship by its id, and all else by its text. */
    private static Object comparable(@Nullable Object value) {
        if (value instanceof Entity entity) {
            return entity.id();
        }
        return value instanceof Number number && Decimals.isFinite(number)
                ? Objects.requireNonNull(Equality.canonical(value))
                : ValueText.of(value);
    }

    private static long hash(Object comparable) {
        return comparable instanceof Long integer ? integer : comparable.hashCode();
    }
}
