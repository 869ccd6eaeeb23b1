package org.flinkcypher.store;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.TableSettings;

/**
 * One table that a job reads.
 *
 * @param idScheme differs between two jobs that would give one key different ids
 * @param values the fields that changes bring besides their ids
 * @param output the columns of a change that the store passes on
 * @param picks by place in the output, the property to take where the column is the map of all properties
 * @param sources their places in {@link StoreSpec#sources()}
 */
public record TableSpec(
        String name,
        Use use,
        boolean relationships,
        boolean changing,
        TableSettings settings,
        String idScheme,
        List<Field> values,
        List<Integer> output,
        Map<Integer, String> picks,
        List<Integer> sources)
        implements Serializable {

    public enum Use {
        /** Its rows are passed on. */
        READ,
        /** Its rows are stored for later edits of the queries. */
        KEPT,
        /** Only the times of its changes matter: they move the clock. */
        TIMES
    }
}
