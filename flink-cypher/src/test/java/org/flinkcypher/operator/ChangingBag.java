package org.flinkcypher.operator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;

/** A bag of rows whose changes are delivered as operators get them: shuffled, in uneven batches and not netted. */
public final class ChangingBag {
    public final Map<List<Object>, Long> rows = new LinkedHashMap<>();

    private final int width;
    private final Random random;
    private final List<Map.Entry<List<Object>, Long>> pending = new ArrayList<>();

    public ChangingBag(int width, Random random) {
        this.width = width;
        this.random = random;
    }

    public static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    public void change(List<Object> row, long weight) {
        RecordingContext.add(rows, row, weight);
        pending.add(Map.entry(row, weight));
    }

    /** Adds rows, and takes each present one away, wholly or in part, with the given chance. */
    public void churn(int additions, Supplier<List<Object>> newRow, long maxWeight, double removalChance) {
        for (int i = 0; i < additions; i++) {
            change(newRow.get(), 1 + random.nextLong(maxWeight));
        }
        new LinkedHashMap<>(rows).forEach((row, weight) -> {
            if (random.nextDouble() < removalChance) {
                change(row, random.nextBoolean() ? -weight : -1 - random.nextLong(weight));
            }
        });
    }

    public void removeAll() {
        new LinkedHashMap<>(rows).forEach((row, weight) -> change(row, -weight));
    }

    public void deliver(Consumer<Batch> consumer) {
        Collections.shuffle(pending, random);
        BatchBuilder batch = new BatchBuilder(width);
        for (Map.Entry<List<Object>, Long> change : pending) {
            batch.addValues(change.getKey(), change.getValue());
            if (batch.isFull() || random.nextInt(1 + pending.size() / 3) == 0) {
                consumer.accept(batch.build());
            }
        }
        if (!batch.isEmpty()) {
            consumer.accept(batch.build());
        }
        pending.clear();
    }
}
