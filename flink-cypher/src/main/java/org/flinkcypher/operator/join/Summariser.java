package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * One row out for each left row in, with a column that sums up its right rows. No pair is ever built.
 *
 * <p>Two of these answer {@code (a)--()--(b)}: the first lists the neighbours of {@code a}, and the second, in the shard
 * of {@code b}, searches for each of them until one is found. Both hops can only be the same edge where {@code a} is
 * {@code b}, so only then does the list hold (neighbour, edge) pairs.
 */
final class Summariser implements Combination {
    private static final int NEIGHBOUR = 1;
    private static final int EDGE = 2;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final ChangedKeys changedKeys;

    Summariser(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        changedKeys = new ChangedKeys(spec);
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        context.emit(withSummary(changes, summarise(changes, right)));
    }

    @Override
    public void rightChanged(List<Batch> changes, Side left, Side right) {
        if (spec.kind() == JoinSpec.Kind.EXISTS) {
            changedKeys.findCrossings(changes, left, right, rows -> flip(rows, true), rows -> flip(rows, false));
            return;
        }
        changedKeys.leftRows(
                changes, left, rows -> replace(rows, summarise(rows, right.before()), summarise(rows, right)));
    }

    private void flip(Batch rows, boolean exists) {
        replace(rows, Column.constant(!exists, rows.size()), Column.constant(exists, rows.size()));
    }

    private void replace(Batch rows, Column before, Column after) {
        context.emit(withSummary(rows, before)
                .where(row -> !before.same(row, after, row))
                .negated());
        context.emit(withSummary(rows, after).where(row -> !before.same(row, after, row)));
    }

    private Batch withSummary(Batch rows, Column summary) {
        Column[] columns = new Column[spec.outputs().size()];
        for (int i = 0; i < columns.length; i++) {
            int column = spec.outputs().get(i);
            columns[i] = column < spec.leftWidth() ? rows.column(column) : summary;
        }
        return new Batch(columns, rows.weights(), rows.size());
    }

    private Column summarise(Batch rows, Side right) {
        if (spec.kind() == JoinSpec.Kind.EXISTS) {
            return Column.ofBooleans(right.contains(rows));
        }
        Column summary = new Column(rows.size());
        try (Side.Matches matches = right.matches(rows)) {
            for (int row = 0; row < rows.size(); row++) {
                if (spec.kind() == JoinSpec.Kind.NEIGHBOURS) {
                    addNeighbours(rows, row, matches, summary);
                } else {
                    summary.addBoolean(meets(rows.column(spec.operand()).get(row), row, matches));
                }
            }
        }
        return summary;
    }

    private void addNeighbours(Batch rows, int row, Side.Matches matches, Column summary) {
        Column nodes = rows.column(0);
        if (row > 0 && nodes.same(row, nodes, row - 1) && needsEdges(rows, row) == needsEdges(rows, row - 1)) {
            summary.addFrom(summary, row - 1);
            return;
        }
        boolean needsEdges = needsEdges(rows, row);
        List<Object> neighbours = new ArrayList<>();
        for (boolean found = matches.first(row); found; found = matches.next()) {
            long neighbour = matches.bits(NEIGHBOUR);
            neighbours.add(needsEdges ? List.of(neighbour, matches.bits(EDGE)) : neighbour);
        }
        summary.add(neighbours);
    }

    private boolean needsEdges(Batch rows, int row) {
        return spec.rightWidth() > EDGE && rows.column(0).same(row, rows.column(spec.operand()), row);
    }

    private static boolean meets(@Nullable Object neighbours, int row, Side.Matches matches) {
        matches.lookAhead(row);
        if (neighbours instanceof List<?> list) {
            for (Object neighbour : list) {
                if (reaches(neighbour, row, matches)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean reaches(Object neighbour, int row, Side.Matches matches) {
        if (neighbour instanceof Long id) {
            return matches.first(row, id);
        }
        List<?> pair = (List<?>) neighbour;
        for (boolean found = matches.first(row, (Long) pair.get(0)); found; found = matches.next()) {
            if (matches.bits(EDGE) != (Long) pair.get(1)) {
                return true;
            }
        }
        return false;
    }
}
