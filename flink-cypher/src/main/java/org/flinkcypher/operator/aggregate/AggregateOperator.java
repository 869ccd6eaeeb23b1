package org.flinkcypher.operator.aggregate;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the row of each group current.
 *
 * <pre>
 * dOut = sum over the groups that a snapshot touches of (row(state after) - row(state before))
 * </pre>
 *
 * A group's state is loaded when the snapshot first touches it, takes whole batches in primitive arrays, and is stored
 * at the end, when it stands for a valid bag again. An error in place of a row is retracted in the same way.
 *
 * <p>State: one table row a group, under its canonical key, gone with the group's last input row. A group shows that
 * key if some input row has it, and otherwise the least of the equivalent keys that its rows do have.
 */
final class AggregateOperator implements Operator {
    /** A snapshot that has brought no retraction is settled in parts of this many groups, which bounds its memory. */
    private static final int MAX_OPEN_GROUPS = 1 << 20;

    private static final int NO_ROW = -1;

    private final AggregateSpec spec;
    private final boolean merges;
    private final OperatorContext context;
    private final Consumer<Batch> out;
    private final List<Integer> keyColumns;
    private final int[] route;
    private final Accumulators accumulators;
    private final List<DistinctValues> distinctCalls = new ArrayList<>();
    private final GroupBags otherKeys;
    private final @Nullable RowTable table;

    private final GroupIndex groups;
    private final LongArrayList routingKeys = new LongArrayList();

    /** For each open group, where its row stands in {@link #before}. */
    private final IntArrayList shownRows = new IntArrayList();

    /** The key of each open group as the table holds it. Later operators then compare the same objects, and not copies. */
    private Column[] storedKeys;

    private GroupRows before;
    private boolean retracted;
    private boolean started;

    /** With {@code merges}, the input is that of a {@link PartialAggregateOperator}. */
    AggregateOperator(AggregateSpec spec, boolean merges, OperatorContext context) {
        this(spec, merges, context, "groups", context::emit);
    }

    AggregateOperator(AggregateSpec spec, boolean merges, OperatorContext context, String name, Consumer<Batch> out) {
        this.spec = spec;
        this.merges = merges;
        this.context = context;
        this.out = out;
        keyColumns = IntStream.range(0, spec.keyCount()).boxed().toList();
        route = spec.route().stream().mapToInt(Integer::intValue).toArray();
        accumulators = new Accumulators(spec, context, name);
        otherKeys = new GroupBags(RowOrder.ascending(spec.keyCount()), false, context, name + "-keys");
        groups = new GroupIndex(spec.keyCount());
        storedKeys = GroupIndex.newColumns(spec.keyCount());
        before = new GroupRows(spec);
        int cells = accumulators.cellCount() + 1;
        table = context.hasLaterChanges()
                ? context.state().table(context.stateName(name), spec.keyCount(), cells, SortedPage.CODEC)
                : null;
        for (int i = 0; i < spec.calls().size(); i++) {
            if (spec.calls().get(i).dropsDuplicates()) {
                Accumulator accumulator = accumulators.ofCall(i);
                distinctCalls.add(new DistinctValues(
                        spec, spec.calls().get(i), context, name + "-distinct" + i, rows -> {
                            int[] numbers = open(rows.columns(), rows);
                            accumulator.add(numbers, routingKeys.buffer, rows);
                        }));
            }
        }
    }

    @Override
    public void accept(int port, Batch changes) {
        Column[] keys = Routing.canonical(changes, keyColumns);
        int[] numbers = open(keys, changes);
        if (merges) {
            accumulators.merge(numbers, changes, spec.keyCount());
        } else {
            accumulators.add(numbers, routingKeys.buffer, changes);
        }
        noteOtherKeys(numbers, keys, changes);
        for (DistinctValues values : distinctCalls) {
            values.add(keys, changes);
        }
        if (table != null) {
            // Partial states hide the signs of their rows.
            retracted |= merges || Weights.anyNegative(changes);
            if (!retracted && groups.size() >= MAX_OPEN_GROUPS) {
                settle();
            }
        }
    }

    @Override
    public void endSnapshot() {
        if (spec.keyCount() == 0 && !started && context.owns(0)) {
            open(new Column[0], new Batch(new Column[0], new long[1], 1));
        }
        started = true;
        settle();
        retracted = false;
    }

    /** The group of each row, loading those that are not open yet. */
    private int[] open(Column[] keys, Batch rows) {
        int[] numbers = groups.add(keys, rows.size());
        if (groups.size() > routingKeys.size()) {
            accumulators.reserve(groups.size());
            long[] keyOfRow = new Batch(keys, rows.weights(), rows.size()).keys(route);
            for (int row = 0; routingKeys.size() < groups.size(); row++) {
                if (table != null) {
                    table.lookAhead(keyOfRow, keys, row, rows.size());
                }
                if (numbers[row] == routingKeys.size()) {
                    routingKeys.add(keyOfRow[row]);
                    load(numbers[row]);
                }
            }
        }
        return numbers;
    }

    private void load(int group) {
        if (table == null) {
            return;
        }
        RowTable.Row stored = table.find(routingKeys.get(group), groups.keys(), group);
        for (int c = 0; c < storedKeys.length; c++) {
            if (stored == null) {
                storedKeys[c].addFrom(groups.keys()[c], group);
            } else {
                stored.appendKeyTo(c, storedKeys[c]);
            }
        }
        if (stored != null) {
            accumulators.load(group, stored);
            otherKeys.load(group, stored, accumulators.cellCount());
        }
        shownRows.add(stored != null && append(group, before, -1) ? before.size() - 1 : NO_ROW);
    }

    private void noteOtherKeys(int[] numbers, Column[] canonical, Batch changes) {
        int changedColumns = 0;
        for (int c = 0; c < canonical.length; c++) {
            changedColumns += canonical[c] == changes.column(c) ? 0 : 1;
        }
        for (int row = 0; changedColumns > 0 && row < numbers.length; row++) {
            boolean same = true;
            for (int c = 0; same && c < canonical.length; c++) {
                same = canonical[c].same(row, changes.column(c), row);
            }
            if (!same) {
                long rows = merges ? changes.column(spec.keyCount()).bits(row) : 1;
                int group = numbers[row];
                otherKeys.add(group, routingKeys.get(group), changes.columns(), row, rows * changes.weight(row));
            }
        }
    }

    private void settle() {
        distinctCalls.forEach(DistinctValues::flush);
        if (groups.size() == 0) {
            return;
        }
        for (int from = 0; from < groups.size(); from += Batch.MAX_ROWS) {
            context.checkCancelled();
            settle(from, Math.min(groups.size(), from + Batch.MAX_ROWS));
        }
        groups.clear();
        accumulators.clear();
        otherKeys.clear();
        routingKeys.release();
        shownRows.release();
        storedKeys = GroupIndex.newColumns(spec.keyCount());
        before = new GroupRows(spec);
    }

    private void settle(int from, int to) {
        GroupRows after = new GroupRows(spec);
        int[] leaving = new int[to - from];
        int[] arriving = new int[to - from];
        int left = 0;
        int arrived = 0;
        for (int group = from; group < to; group++) {
            boolean exists = accumulators.rows(group) != 0 || spec.keyCount() == 0;
            int shown = table == null ? NO_ROW : shownRows.get(group);
            int next = exists && append(group, after, 1) ? after.size() - 1 : NO_ROW;
            if (shown == NO_ROW || next == NO_ROW || !before.same(shown, after, next)) {
                if (shown != NO_ROW) {
                    leaving[left++] = shown;
                }
                if (next != NO_ROW) {
                    arriving[arrived++] = next;
                }
            }
            store(group, exists);
        }
        if (left > 0) {
            out.accept(before.gather(leaving, left, -1));
        }
        if (arrived > 0) {
            out.accept(after.gather(arriving, arrived, 1));
        }
    }

    private void store(int group, boolean exists) {
        if (table != null) {
            RowTable.Row stored = table.findOrInsert(routingKeys.get(group), storedKeys, group);
            if (exists) {
                accumulators.store(group, stored);
                otherKeys.store(group, stored, accumulators.cellCount());
            } else {
                stored.remove();
            }
        }
    }

    /** Appends the row that a group shows now. If that is an error, reports it with the given weight and says false. */
    private boolean append(int group, GroupRows rows, int errorWeight) {
        Column[] columns = rows.columns();
        int keyCount = spec.keyCount();
        long key = routingKeys.get(group);
        if (otherKeys.total(group) < accumulators.rows(group)) {
            Column[] keys = table == null ? groups.keys() : storedKeys;
            for (int c = 0; c < keyCount; c++) {
                columns[c].addFrom(keys[c], group);
            }
        } else {
            otherKeys.visit(group, key, 1, (leaf, entry, weight) -> {
                for (int c = 0; c < keyCount; c++) {
                    leaf.appendTo(entry, c, columns[c]);
                }
            });
        }
        boolean valid = true;
        for (int c = keyCount; c < columns.length; c++) {
            try {
                accumulators.ofCall(c - keyCount).appendResult(group, key, columns[c]);
            } catch (EvaluationException error) {
                List<Object> keys = new ArrayList<>();
                for (Column column : groups.keys()) {
                    keys.add(column.get(group));
                }
                context.fail(error.at(spec.calls().get(c - keyCount)), keys, errorWeight);
                columns[c].addNull();
                valid = false;
            }
        }
        rows.endRow();
        return valid;
    }
}
