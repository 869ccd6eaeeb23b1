package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the columns that the tables of one source want, so that each is read once. */
final class RowShape {
    private final List<String> columns = new ArrayList<>();
    private boolean wantsAll;

    /** The column's cell, or -1 for null. */
    int cell(@Nullable String column) {
        if (column != null && !columns.contains(column)) {
            columns.add(column);
        }
        return column == null ? -1 : columns.indexOf(column);
    }

    void wantAll() {
        wantsAll = true;
    }

    Row newRow() {
        return new Row(List.copyOf(columns), wantsAll);
    }
}
