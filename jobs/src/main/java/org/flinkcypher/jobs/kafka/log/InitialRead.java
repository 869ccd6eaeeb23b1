package org.flinkcypher.jobs.kafka.log;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.jobs.kafka.format.Stamp;

/** How far a connector's initial read of the tables has got, by the marks on its rows. */
final class InitialRead {
    private final Set<String> begun = new HashSet<>();
    private final Set<String> finished = new HashSet<>();
    private boolean marked;
    private boolean sawLast;

    InitialRead() {}

    InitialRead(SequencerState.InitialRead saved) {
        begun.addAll(saved.begun());
        finished.addAll(saved.finished());
        marked = saved.marked();
        sawLast = saved.sawLast();
    }

    void note(Stamp stamp) {
        marked |= stamp.phase() != Stamp.Phase.READ;
        sawLast |= stamp.phase() == Stamp.Phase.READ_LAST;
        if (stamp.phase() == Stamp.Phase.READ_FIRST_OF_TABLE) {
            begun.add(stamp.table());
        } else if (stamp.phase() == Stamp.Phase.READ_LAST_OF_TABLE || stamp.phase() == Stamp.Phase.READ_LAST) {
            finished.add(stamp.table());
        }
    }

    /** Whether some table's first row has come, and not yet its last. */
    boolean isInsideTable() {
        return !finished.containsAll(begun);
    }

    /** The very last row may lie in a topic that is not read, so the last of each table that is read will do. */
    boolean looksFinished(Stream<TopicTables> topics) {
        return !marked || sawLast || topics.allMatch(topic -> topic.holdsOnly(finished));
    }

    SequencerState.InitialRead saved() {
        return new SequencerState.InitialRead(List.copyOf(begun), List.copyOf(finished), marked, sawLast);
    }
}
