package org.flinkcypher.jobs.terminal;

import com.google.common.collect.EvictingQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.value.Ordering;

/** One query's answer as of its last whole snapshot, with the changes that led there. */
final class ShownAnswer implements AutoCloseable {
    private static final int RECENT_CHANGES = 8;

    /** The summary, two headers and two blank lines. */
    private static final int FRAME_LINES = 7;

    private static final int ROWS_ON_HEAP = 5000;

    private record Change(long time, long weight, List<Object> row) {}

    private final ResultLayout layout;
    private final LeadingRows rows;
    private final List<ResultMessage.Rows> pending = new ArrayList<>();
    private int pendingRows;
    /** The last rows that have come in the snapshot under way. They are listed after those that have gone. */
    private final Queue<Change> arrived = EvictingQueue.create(RECENT_CHANGES);

    private final Queue<Change> recent = EvictingQueue.create(RECENT_CHANGES);
    private long time = Snapshots.INITIAL;
    /** False before the first snapshot has ended, and while a large one is half applied. */
    private boolean whole;

    private List<String> lastLines = List.of();
    private boolean failing;
    private long size;

    ShownAnswer(ResultLayout layout) {
        this.layout = layout;
        rows = new LeadingRows(layout.schema().width(), order(layout.schema()), ROWS_ON_HEAP);
    }

    /** An ordered answer keeps each binding's rows together. Ties go by all the columns. */
    private static Comparator<List<Object>> order(ResultSchema schema) {
        List<ResultSchema.SortKey> keys = new ArrayList<>(schema.sortKeys());
        if (schema.hasBinding() && !keys.isEmpty()) {
            keys.add(0, new ResultSchema.SortKey(schema.columns().size(), false));
        }
        return (left, right) -> {
            for (ResultSchema.SortKey key : keys) {
                int sign = Ordering.ORDER.compare(left.get(key.column()), right.get(key.column()));
                if (sign != 0) {
                    return key.descending() ? -sign : sign;
                }
            }
            return Ordering.STRICT.compare(left, right);
        };
    }

    void add(ResultMessage message) {
        failing = message instanceof ResultMessage.Failing;
        if (failing) {
            return;
        }
        if (message instanceof ResultMessage.Rows changes) {
            pending.add(changes);
            pendingRows += changes.rows().size();
            if (pendingRows > ROWS_ON_HEAP) {
                whole = false;
                applyPending();
            }
            return;
        }
        applyPending();
        moveTo(message.time() == Snapshots.NEVER ? time : message.time());
        whole = true;
    }

    private void applyPending() {
        for (ResultMessage.Rows changes : pending) {
            if (changes.time() != time) {
                moveTo(changes.time());
            }
            for (int row = 0; row < changes.rows().size(); row++) {
                add(new Change(time, changes.rows().weight(row), changes.rows().row(row)));
            }
        }
        pending.clear();
        pendingRows = 0;
    }

    private void moveTo(long snapshot) {
        recent.addAll(arrived);
        arrived.clear();
        time = snapshot;
    }

    private void add(Change change) {
        rows.add(change.row(), change.weight());
        size += change.weight();
        if (time != Snapshots.INITIAL) {
            (change.weight() > 0 ? arrived : recent).add(change);
        }
    }

    /** The answer and its latest changes in about {@code height} lines; nothing before the first snapshot. */
    List<String> lines(int height) {
        if (!whole) {
            return lastLines;
        }
        int room = Math.max(2, height - FRAME_LINES);
        int changesShown = Math.min(recent.size(), room / 2);
        List<String> lines = new ArrayList<>();
        int shown = addRows(lines, room - changesShown);
        lines.add((layout.named() ? Printable.line(layout.schema().name()) + ": " : "")
                + (shown < size ? shown + " of " : "")
                + TextTable.count(size, "row")
                + (time == Snapshots.INITIAL ? " in the initial graph" : " as of " + TextTable.time(time))
                + (failing ? "; the query is failing now" : ""));
        lines.add("");
        if (changesShown > 0) {
            addChanges(lines, changesShown);
            lines.add("");
        }
        lastLines = lines;
        return lines;
    }

    @Override
    public void close() {
        rows.close();
    }

    private int addRows(List<String> lines, int limit) {
        TextTable table = new TextTable(layout.batchColumns());
        List<List<String>> cells = new ArrayList<>();
        for (Map.Entry<List<Object>, Long> row : rows.first(limit).entrySet()) {
            for (long copies = row.getValue(); copies > 0 && cells.size() < limit; copies--) {
                cells.add(table.fit(row.getKey()));
            }
            if (cells.size() == limit) {
                break;
            }
        }
        addTable(lines, table, cells);
        return cells.size();
    }

    private void addChanges(List<String> lines, int count) {
        List<String> names = new ArrayList<>(List.of("latest changes", "diff"));
        names.addAll(layout.batchColumns());
        TextTable table = new TextTable(names);
        List<List<String>> cells = new ArrayList<>();
        recent.stream().skip(recent.size() - count).forEach(change -> {
            List<Object> values =
                    new ArrayList<>(List.of(TextTable.time(change.time()), TextTable.diff(change.weight())));
            values.addAll(change.row());
            cells.add(table.fit(values));
        });
        addTable(lines, table, cells);
    }

    private static void addTable(List<String> lines, TextTable table, List<List<String>> cells) {
        lines.addAll(table.header());
        cells.forEach(row -> lines.add(table.line(row)));
    }
}
