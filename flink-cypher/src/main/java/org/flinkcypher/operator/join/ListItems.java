package org.flinkcypher.operator.join;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.RowsValue;

/**
 * The items of some rows' lists, each as a pair of nodes to look for: its row's key, and its neighbour. Most pairs have no edge,
 * which an index's filter tells for a whole batch of them without a seek.
 */
final class ListItems {
    private final Column lists;
    private final int[] rows;
    private final Batch pairs;

    /** For each item, its row in its list's batch. */
    private final int[] places;

    private ListItems(Batch changes, int listColumn, int from, int to, int size) {
        lists = changes.column(listColumn);
        rows = new int[size];
        places = new int[size];
        long[] neighbours = new long[size];
        for (int row = from, item = 0; row < to; row++) {
            RowsValue list = listOf(lists, row);
            long[] listed = list.batch().column(0).bits();
            for (int place = list.from(); place < list.to(); place++, item++) {
                rows[item] = row;
                places[item] = place;
                neighbours[item] = listed[place];
            }
        }
        Column[] nodes = {changes.column(0).gather(rows, size), Column.ofLongs(neighbours, size)};
        pairs = new Batch(nodes, changes.firstColumns(0).gather(rows, size).weights(), size);
    }

    /** Hands over the items of all rows, in bounded pieces that cut no list. */
    static void of(Batch changes, int listColumn, Consumer<ListItems> consumer) {
        for (int from = 0, to; from < changes.size(); from = to) {
            int size = 0;
            for (to = from; to < changes.size() && size < Batch.MAX_ROWS; to++) {
                size += listOf(changes.column(listColumn), to).size();
            }
            consumer.accept(new ListItems(changes, listColumn, from, to, size));
        }
    }

    /** With the weights of their rows. */
    Batch pairs() {
        return pairs;
    }

    int rowOf(int item) {
        return rows[item];
    }

    /** Some items, of which there must be one or more, with all that their lists hold of them. */
    Batch gather(int[] items, int count) {
        Column[] columns = new Column[listOf(lists, rows[items[0]]).batch().width()];
        Arrays.setAll(columns, unused -> new Column(count));
        long[] weights = new long[count];
        for (int i = 0; i < count; i++) {
            Batch held = listOf(lists, rows[items[i]]).batch();
            int place = places[items[i]];
            for (int c = 0; c < columns.length; c++) {
                columns[c].addFrom(held.column(c), place);
            }
            weights[i] = held.weight(place);
        }
        return new Batch(columns, weights, count);
    }

    private static RowsValue listOf(Column lists, int row) {
        return (RowsValue) Objects.requireNonNull(lists.object(row));
    }
}
