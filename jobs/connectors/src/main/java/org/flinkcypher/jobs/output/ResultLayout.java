package org.flinkcypher.jobs.output;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.api.ResultSchema;

/**
 * What is written of one query.
 *
 * @param changes whether each row comes with its snapshot's time and its diff, as in {@code watch}
 * @param marks whether the end of each snapshot is marked
 * @param named whether the query's name is given, because others write to the same stream
 */
public record ResultLayout(ResultSchema schema, boolean changes, boolean marks, boolean named) implements Serializable {

    /** A name for each column of the result's batches. */
    public List<String> batchColumns() {
        List<String> names = new ArrayList<>(schema.columns());
        if (schema.hasBinding()) {
            names.add(addedColumn("binding"));
        }
        return names;
    }

    /** The name of a column that the format adds, with underscores before it while the query has one of that name. */
    public String addedColumn(String name) {
        return schema.columns().contains(name) ? addedColumn("_" + name) : name;
    }
}
