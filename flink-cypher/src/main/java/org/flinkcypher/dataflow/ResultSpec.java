package org.flinkcypher.dataflow;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.ir.Type;
import org.flinkcypher.operator.SortColumn;

/**
 * One query's answer. Its rows hold the named columns, then the binding if there is one.
 *
 * @param sortedColumns the leading sort keys that are named columns, also where rows are not emitted in order
 * @param step the step that makes the rows; it may add hidden columns for {@code order}
 */
public record ResultSpec(
        String name,
        List<String> columns,
        List<Type> types,
        boolean hasBinding,
        List<SortColumn> order,
        List<SortColumn> sortedColumns,
        int step)
        implements Serializable {

    public boolean ordered() {
        return !order.isEmpty();
    }

    public int width() {
        return columns.size() + (hasBinding ? 1 : 0);
    }
}
