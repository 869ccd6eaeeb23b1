package org.flinkcypher.jobs.source.file;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers the columns that the tables of one source want, so that each is read once. */
public final class RowShape {
    private final List<String> columns = new ArrayList<>();
    private final Set<String> decimalColumns = new HashSet<>();
    private boolean wantsAll;

    /** The column's cell, or -1 for null. */
    public int cell(@Nullable String column) {
        if (column != null && !columns.contains(column)) {
            columns.add(column);
        }
        return column == null ? -1 : columns.indexOf(column);
    }

    public void wantAll() {
        wantsAll = true;
    }

    public void wantDecimals(String column) {
        decimalColumns.add(column);
    }

    public Row newRow() {
        return new Row(List.copyOf(columns), wantsAll, Set.copyOf(decimalColumns));
    }
}
