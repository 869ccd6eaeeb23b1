package org.flinkcypher.jobs.source.file;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the columns that the tables of one source want, so that each is read once. */
public final class RowShape {
    private final List<String> columns = new ArrayList<>();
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

    public Row newRow() {
        return new Row(List.copyOf(columns), wantsAll);
    }
}
