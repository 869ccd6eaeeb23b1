package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.LongArrayList;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;
import org.jspecify.annotations.Nullable;

/**
 * The two halves of {@code (a)--()--(b)}: the first lists the neighbours of {@code a}, and the second, in the shard of
 * {@code b}, looks for one of them among its own. Both hops can only be the same edge where {@code a} is {@code b}, so only
 * then does a list have a second column, of edges.
 */
final class NeighbourLists {
    private static final int NEIGHBOUR = 1;
    private static final int EDGE = 2;

    private final JoinSpec spec;
    private final LongArrayList neighbours = new LongArrayList();
    private final LongArrayList edges = new LongArrayList();

    NeighbourLists(JoinSpec spec) {
        this.spec = spec;
    }

    /** For each row its sorted {@link RowsValue}, or null. */
    Column list(Batch rows, Side.Matches matches) {
        Column lists = new Column(rows.size());
        Column nodes = rows.column(0);
        for (int row = 0; row < rows.size(); row++) {
            if (row > 0 && nodes.same(row, nodes, row - 1) && needsEdges(rows, row) == needsEdges(rows, row - 1)) {
                matches.lookAhead(row);
                lists.addFrom(lists, row - 1);
            } else {
                RowsValue list = list(row, needsEdges(rows, row), matches);
                if (list == null) {
                    lists.addNull();
                } else {
                    list.addTo(lists);
                }
            }
        }
        return lists;
    }

    /** For each row, whether its node reaches one in its list, by another edge. */
    Column meet(Batch rows, Side.Matches matches) {
        Column lists = rows.column(spec.operand());
        boolean[] met = new boolean[rows.size()];
        for (int row = 0; row < met.length; row++) {
            matches.lookAhead(row);
            if (lists.object(row) instanceof RowsValue list) {
                met[row] = matches.isFarLongerThan(row, list.size())
                        ? search(list, row, matches)
                        : matches.start(row) && merge(list, matches);
            }
        }
        return Column.ofBooleans(met);
    }

    private @Nullable RowsValue list(int row, boolean withEdges, Side.Matches matches) {
        neighbours.elementsCount = 0;
        edges.elementsCount = 0;
        for (boolean found = matches.first(row); found; found = matches.next()) {
            neighbours.add(matches.bits(NEIGHBOUR));
            if (withEdges) {
                edges.add(matches.bits(EDGE));
            }
        }
        int size = neighbours.size();
        Column nodes = Column.ofLongs(neighbours.toArray(), size);
        Column[] columns =
                withEdges ? new Column[] {nodes, Column.ofLongs(edges.toArray(), size)} : new Column[] {nodes};
        return size == 0 ? null : new RowsValue(new Batch(columns, Weights.ones(size), size), 0, size);
    }

    private boolean needsEdges(Batch rows, int row) {
        return spec.rightWidth() > EDGE && rows.column(0).same(row, rows.column(spec.operand()), row);
    }

    private static boolean search(RowsValue list, int row, Side.Matches matches) {
        for (int item = list.from(); item < list.to(); item++) {
            for (boolean found = matches.first(row, list.batch().column(0).bits(item)); found; found = matches.next()) {
                if (isOtherEdge(list, item, matches)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean merge(RowsValue list, Side.Matches matches) {
        long[] listed = list.batch().column(0).bits();
        int item = list.from();
        do {
            long own = matches.bits(NEIGHBOUR);
            while (item < list.to() && listed[item] < own) {
                item++;
            }
            // Parallel edges repeat a neighbour.
            for (int same = item; same < list.to() && listed[same] == own; same++) {
                if (isOtherEdge(list, same, matches)) {
                    return true;
                }
            }
        } while (item < list.to() && matches.next());
        return false;
    }

    private static boolean isOtherEdge(RowsValue list, int item, Side.Matches matches) {
        return list.batch().width() == 1 || list.batch().column(1).bits(item) != matches.bits(EDGE);
    }
}
