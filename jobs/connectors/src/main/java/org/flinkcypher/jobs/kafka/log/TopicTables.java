package org.flinkcypher.jobs.kafka.log;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.jobs.kafka.format.Stamp;

/** Which tables of which database a topic holds. Its records tell, and before the first one its name does. */
final class TopicTables {
    final String name;
    private final Set<String> tables;
    private final Set<String> databases;

    enum Holds {
        YES,
        NO,
        /** The topic is empty, and its name says nothing. */
        MAYBE
    }

    TopicTables(String name, SequencerState.Topic saved) {
        this.name = name;
        tables = new HashSet<>(saved.tables());
        databases = new LinkedHashSet<>(saved.databases());
    }

    /** Some connectors put the database's name before the schema's in one place, and not in the other. */
    static boolean isSameTable(String one, String other) {
        return one.equals(other) || endsWithName(one, other) || endsWithName(other, one);
    }

    static Holds anyHolds(Collection<TopicTables> topics, Database database, String table) {
        Holds any = Holds.NO;
        for (TopicTables topic : topics) {
            Holds holds = topic.holds(database, table);
            if (holds == Holds.YES) {
                return holds;
            }
            any = holds == Holds.MAYBE ? holds : any;
        }
        return any;
    }

    void note(Stamp stamp) {
        if (stamp.phase() != Stamp.Phase.ALONE || !stamp.database().isEmpty()) {
            databases.add(stamp.database());
        }
        if (!stamp.table().isEmpty()) {
            tables.add(stamp.table());
        }
    }

    Set<String> databases() {
        return databases;
    }

    String database() {
        return databases.isEmpty() ? "" : databases.iterator().next();
    }

    boolean mayBeOf(Database database) {
        return databases.isEmpty() || databases.contains(database.name);
    }

    Holds holds(Database database, String table) {
        if (!mayBeOf(database)) {
            return Holds.NO;
        }
        if (!tables.isEmpty()) {
            for (String known : tables) {
                if (isSameTable(known, table)) {
                    return Holds.YES;
                }
            }
            return Holds.NO;
        }
        String inTopicName = table.replaceAll("[^\\w.-]", "_");
        if (name.startsWith(database.name + ".")) {
            return isSameTable(name.substring(database.name.length() + 1), inTopicName) ? Holds.YES : Holds.NO;
        }
        return endsWithName(inTopicName, name) ? Holds.YES : Holds.MAYBE;
    }

    /** Whether it is known to hold tables, and only some of these. */
    boolean holdsOnly(Set<String> others) {
        return !tables.isEmpty() && others.containsAll(tables);
    }

    SequencerState.Topic saved(Map<Integer, SequencerState.Partition> partitions) {
        return new SequencerState.Topic(List.copyOf(databases), List.copyOf(tables), partitions);
    }

    private static boolean endsWithName(String whole, String last) {
        return whole.length() > last.length()
                && whole.endsWith(last)
                && whole.charAt(whole.length() - last.length() - 1) == '.';
    }
}
