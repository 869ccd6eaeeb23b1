package org.flinkcypher.operator.aggregate;

import java.util.List;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;
import org.flinkcypher.value.Ordering;
import org.jspecify.annotations.Nullable;

/** A total order of rows: by the sort columns, and then strictly by all, so that only identical rows tie. */
final class RowOrder {
    private final int width;
    private final int[] columns;
    private final int[] signs;
    private final int tieSign;

    RowOrder(int width, List<SortColumn> order) {
        this(width, order, 1);
    }

    private RowOrder(int width, List<SortColumn> order, int tieSign) {
        this.width = width;
        this.tieSign = tieSign;
        columns = order.stream().mapToInt(SortColumn::column).toArray();
        signs = order.stream().mapToInt(key -> key.descending() ? -1 : 1).toArray();
    }

    static RowOrder ascending(int width) {
        return new RowOrder(width, List.of(), 1);
    }

    static RowOrder descending(int width) {
        return new RowOrder(width, List.of(), -1);
    }

    int width() {
        return width;
    }

    /** Compares a row of {@code source} with an entry of a page. */
    int compare(Column[] source, int row, SortedPage page, int entry) {
        for (int k = 0; k < columns.length; k++) {
            int order = compare(source[columns[k]], row, page, entry * width + columns[k], false);
            if (order != 0) {
                return order < 0 ? -signs[k] : signs[k];
            }
        }
        for (int c = 0; c < width; c++) {
            int order = compare(source[c], row, page, entry * width + c, true);
            if (order != 0) {
                return order < 0 ? -tieSign : tieSign;
            }
        }
        return 0;
    }

    private static int compare(Column column, int row, SortedPage page, int cell, boolean strict) {
        if (column.tag(row) == Column.INTEGER && page.tag(cell) == Column.INTEGER) {
            return Long.compare(column.bits(row), page.bits(cell));
        }
        if (column.tag(row) == Column.DECIMAL && page.tag(cell) == Column.DECIMAL) {
            int order = PackedDecimal.compare(column.bits(row), page.bits(cell));
            return order != 0 || !strict
                    ? order
                    : PackedDecimal.scale(column.bits(row)) - PackedDecimal.scale(page.bits(cell));
        }
        if (column.tag(row) == Column.OBJECT && column.object(row) == page.object(cell)) {
            return 0;
        }
        return compareValues(column.get(row), page.value(cell), strict);
    }

    private static int compareValues(@Nullable Object left, @Nullable Object right, boolean strict) {
        if (left instanceof String a && right instanceof String b) {
            return Ordering.compareStrings(a, b);
        }
        return (strict ? Ordering.STRICT : Ordering.ORDER).compare(left, right);
    }
}
