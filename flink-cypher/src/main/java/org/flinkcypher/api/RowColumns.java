package org.flinkcypher.api;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the columns of a table's rows mean. A list is empty where the table has no such thing. */
record RowColumns(
        String table,
        List<String> names,
        List<String> key,
        List<String> start,
        List<String> end,
        @Nullable String time) implements Serializable {}
