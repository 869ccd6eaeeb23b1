package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.worker.Feed;
import org.flinkcypher.worker.Worker;

/** Stands in for the store: holds the changes that a test has made, and deals them out as the workers ask for them. */
final class SimulatedStore {
    private final NavigableMap<Long, List<Change>> changes = new TreeMap<>();
    private final List<Integer> endedTables = new ArrayList<>();
    private Long closedThrough;

    /** @param lot decides which worker gets it */
    private record Change(int lot, int table, Batch rows) {}

    void add(long time, int lot, int table, Batch rows) {
        changes.computeIfAbsent(time, unused -> new ArrayList<>()).add(new Change(lot, table, rows));
    }

    void endTable(int table) {
        endedTables.add(table);
    }

    void closeThrough(long time) {
        closedThrough = time;
    }

    /** One worker's share, from a frontier on. */
    final class Share implements Feed {
        private final int index;
        private final int count;
        private final Supplier<Worker> worker;
        private long frontier;
        private int tablesEnded;
        private boolean hasAnnounced;

        Share(int index, int count, long frontier, Supplier<Worker> worker) {
            this.index = index;
            this.count = count;
            this.frontier = frontier;
            this.worker = worker;
        }

        long frontier() {
            return frontier;
        }

        @Override
        public boolean step(long limit) {
            if (!hasAnnounced) {
                return load();
            }
            long reach = Math.min(limit, closedThrough);
            if (reach <= frontier) {
                return false;
            }
            frontier = changes.subMap(frontier, false, reach, true).entrySet().stream()
                    .filter(snapshot -> snapshot.getValue().stream().anyMatch(this::owns))
                    .mapToLong(Map.Entry::getKey)
                    .findFirst()
                    .orElse(reach);
            while (emitOne(frontier)) {}
            worker.get().closeThrough(frontier);
            return true;
        }

        private boolean load() {
            if (emitOne(Snapshots.INITIAL)) {
                return true;
            } else if (tablesEnded < endedTables.size()) {
                worker.get().endTable(endedTables.get(tablesEnded++));
                return true;
            } else if (closedThrough != null) {
                hasAnnounced = true;
                worker.get().closeThrough(frontier);
            }
            return hasAnnounced;
        }

        private boolean emitOne(long time) {
            List<Change> due = changes.getOrDefault(time, List.of());
            for (int i = 0; i < due.size(); i++) {
                if (owns(due.get(i))) {
                    Change change = due.remove(i);
                    worker.get().scan(time, change.table(), change.rows());
                    return true;
                }
            }
            return false;
        }

        private boolean owns(Change change) {
            return change.lot() % count == index;
        }
    }
}
