package org.flinkcypher.operator.aggregate;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;
import org.flinkcypher.value.Ordering;
import org.jspecify.annotations.Nullable;

/** A total order of rows: by the sort columns, and then strictly by all, so that only identical rows tie. */
final class SortOrder {
    private final int width;
    private final int[] columns;
    private final int[] signs;
    /** For each column, which way values go that only the strict order tells apart, such as 1 and 1.0. */
    private final int[] tieSigns;

    SortOrder(int width, List<SortColumn> order) {
        this(width, order, 1);
    }

    private SortOrder(int width, List<SortColumn> order, int tieSign) {
        this.width = width;
        tieSigns = new int[width];
        Arrays.fill(tieSigns, tieSign);
        Lists.reverse(order).forEach(key -> tieSigns[key.column()] = key.descending() ? -1 : 1);
        columns = order.stream().mapToInt(SortColumn::column).toArray();
        signs = order.stream().mapToInt(key -> key.descending() ? -1 : 1).toArray();
    }

    static SortOrder ascending(int width) {
        return new SortOrder(width, List.of(), 1);
    }

    static SortOrder descending(int width) {
        return new SortOrder(width, List.of(), -1);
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
                return order < 0 ? -tieSigns[c] : tieSigns[c];
            }
        }
        return 0;
    }

    int compare(Column[] left, int i, Column[] right, int j) {
        for (int k = 0; k < columns.length; k++) {
            int order = compare(left[columns[k]], i, right[columns[k]], j, false);
            if (order != 0) {
                return order < 0 ? -signs[k] : signs[k];
            }
        }
        for (int c = 0; c < width; c++) {
            int order = compare(left[c], i, right[c], j, true);
            if (order != 0) {
                return order < 0 ? -tieSigns[c] : tieSigns[c];
            }
        }
        return 0;
    }

    private static int compare(Column left, int i, Column right, int j, boolean strict) {
        byte tag = left.tag(i);
        return tag == right.tag(j) && tag != Column.OBJECT
                ? compareBits(tag, left.bits(i), right.bits(j), strict)
                : compareValues(left.get(i), right.get(j), strict);
    }

    private static int compare(Column column, int row, SortedPage page, int cell, boolean strict) {
        byte tag = column.tag(row);
        return tag == page.tag(cell) && tag != Column.OBJECT
                ? compareBits(tag, column.bits(row), page.bits(cell), strict)
                : compareValues(column.get(row), page.value(cell), strict);
    }

    private static int compareBits(byte tag, long left, long right, boolean strict) {
        if (tag == Column.DECIMAL) {
            int order = PackedDecimal.compare(left, right);
            return order != 0 || !strict ? order : PackedDecimal.scale(left) - PackedDecimal.scale(right);
        } else if (tag == Column.FLOAT) {
            double a = Double.longBitsToDouble(left);
            double b = Double.longBitsToDouble(right);
            // Only the strict order tells -0.0 from 0.0.
            return a == b && !strict ? 0 : Double.compare(a, b);
        }
        return Long.compare(left, right);
    }

    private static int compareValues(@Nullable Object left, @Nullable Object right, boolean strict) {
        if (left == right) {
            return 0;
        } else if (left instanceof String a && right instanceof String b) {
            return Ordering.compareStrings(a, b);
        }
        return (strict ? Ordering.STRICT : Ordering.ORDER).compare(left, right);
    }
}
