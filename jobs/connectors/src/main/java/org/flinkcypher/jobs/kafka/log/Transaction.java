package org.flinkcypher.jobs.kafka.log;

import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.jspecify.annotations.Nullable;

/** Counts the changes of one transaction that have come, to hold them against those that its end names. */
final class Transaction {
    final long time;

    /** Whether its end is awaited. If not, only time can tell that it is whole. */
    boolean counted;

    /** Of the tables that are read, how many changes each has; null until its end has come. */
    @Nullable
    Map<String, Long> expected;

    /** A change that the connector sends twice has the same number both times. */
    private final Map<String, BitSet> numbers = new HashMap<>();

    private final Set<Lane<?>> lanes = new HashSet<>();

    Transaction(long time, boolean counted) {
        this.time = time;
        this.counted = counted;
    }

    Transaction(SequencerState.Transaction saved) {
        this(saved.time(), saved.counted());
        saved.numbers()
                .forEach((table, bits) ->
                        numbers.put(table, BitSet.valueOf(Base64.getDecoder().decode(bits))));
    }

    void count(Stamp stamp, Lane<?> lane) {
        lanes.add(lane);
        if (stamp.hasMetadata()) {
            numbers.computeIfAbsent(stamp.table(), table -> new BitSet()).set(stamp.number());
        }
    }

    boolean hasChangesFrom(Lane<?> lane) {
        return lanes.contains(lane);
    }

    boolean hasMetadata() {
        return expected != null || !numbers.isEmpty();
    }

    /** A table of which changes are missing, given that the end has come. */
    Optional<String> shortTable() {
        for (Map.Entry<String, Long> table : Objects.requireNonNull(expected).entrySet()) {
            if (countOf(table.getKey()) < table.getValue()) {
                return Optional.of(table.getKey());
            }
        }
        return Optional.empty();
    }

    SequencerState.Transaction saved() {
        Map<String, String> bits = new HashMap<>();
        numbers.forEach((table, set) -> bits.put(table, Base64.getEncoder().encodeToString(set.toByteArray())));
        return new SequencerState.Transaction(time, counted, bits);
    }

    private long countOf(String table) {
        long count = 0;
        for (Map.Entry<String, BitSet> seen : numbers.entrySet()) {
            count += TopicTables.isSameTable(seen.getKey(), table)
                    ? seen.getValue().cardinality()
                    : 0;
        }
        return count;
    }
}
