package org.flinkcypher.local;

import java.util.List;
import java.util.function.BiConsumer;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.state.column.Batch;

/** Where a resident graph gets its tables from. */
@FunctionalInterface
public interface TableReader {
    /** Passes on every row of the tables, each batch with its table's index in the list. */
    void read(List<TableProjection> tables, BiConsumer<Integer, Batch> rows);

    /** Whether the sources may change between two readings, so that the changing tables must all be read at once. */
    default boolean isLive() {
        return false;
    }
}
