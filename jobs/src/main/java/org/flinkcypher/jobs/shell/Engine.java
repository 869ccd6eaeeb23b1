package org.flinkcypher.jobs.shell;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.state.column.Batch;

/** What answers a shell's queries: a graph in this process, or a server. Interrupting the calling thread cancels a query. */
public interface Engine extends Closeable {
    LocalGraph.Result execute(String query, Map<String, Object> parameters);

    String explain(String query, Map<String, Object> parameters);

    /** The lines that {@code :schema} prints. */
    List<String> describeGraph();

    Vocabulary vocabulary();

    /** The distinct values in the first column of a query's answer. */
    default List<Object> firstColumn(String query, Map<String, Object> parameters) {
        List<Object> values = new ArrayList<>();
        for (Batch rows : execute(query, parameters).rows()) {
            for (int row = 0; row < rows.size(); row++) {
                values.add(rows.column(0).get(row));
            }
        }
        return values;
    }
}
