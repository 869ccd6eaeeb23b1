package org.flinkcypher.jobs.kafka.log;

import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ;
import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ_FIRST;
import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ_FIRST_OF_TABLE;
import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ_LAST;
import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ_LAST_OF_TABLE;
import static org.flinkcypher.jobs.kafka.format.Stamp.Phase.READ_MORE;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.kafka.format.Stamp.Phase;

/** How far a connector's initial read of the tables has got, by the marks on its rows. */
final class InitialRead {
    /** The marks that have been seen, by table. */
    private final Map<String, Set<Phase>> marks = new HashMap<>();

    InitialRead() {}

    InitialRead(SequencerState.InitialRead saved) {
        saved.marks().forEach((table, seen) -> marks.put(table, EnumSet.copyOf(seen)));
    }

    void note(Stamp stamp) {
        marks.computeIfAbsent(stamp.table(), table -> EnumSet.noneOf(Phase.class))
                .add(stamp.phase());
    }

    /** Whether some table's first row has come, and its last is sure to follow. */
    boolean isInsideTable() {
        if (saw(READ_LAST) && !saw(READ_FIRST_OF_TABLE) && !saw(READ_LAST_OF_TABLE)) {
            // This connector marks only the ends of the whole read.
            return false;
        }
        return marks.values().stream()
                .filter(seen -> !hasLast(seen))
                .anyMatch(
                        seen -> seen.contains(READ_FIRST_OF_TABLE) || seen.containsAll(Set.of(READ_FIRST, READ_MORE)));
    }

    /** The very last row may lie in a topic that is not read, so the last of each table that is read will do. */
    boolean looksFinished(Stream<TopicTables> topics) {
        Set<String> finished = Maps.filterValues(
                        marks, seen -> hasLast(seen) || (seen.equals(Set.of(READ_FIRST)) && marks.size() > 1))
                .keySet();
        boolean unmarked = marks.values().stream().allMatch(Set.of(READ)::equals);
        return unmarked || saw(READ_LAST) || topics.allMatch(topic -> topic.holdsOnly(finished));
    }

    SequencerState.InitialRead saved() {
        return new SequencerState.InitialRead(Map.copyOf(Maps.transformValues(marks, Set::copyOf)));
    }

    private boolean saw(Phase mark) {
        return marks.values().stream().anyMatch(seen -> seen.contains(mark));
    }

    private static boolean hasLast(Set<Phase> seen) {
        return seen.contains(READ_LAST_OF_TABLE) || seen.contains(READ_LAST);
    }
}
