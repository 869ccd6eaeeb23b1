package org.flinkcypher.jobs.shell;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.jobs.source.survey.Census;

/** A graph that stays in this process's memory. */
public final class LocalEngine implements Engine {
    private final GraphSchema schema;
    private final LocalGraph resident;
    private final Supplier<List<String>> census;

    /** @param alternatives as for {@link Census#of} */
    public LocalEngine(Graph graph, List<Set<String>> alternatives, long asOf, int parallelism, boolean fastOperators) {
        schema = graph.schema();
        resident = new LocalGraph(graph, asOf, parallelism, fastOperators);
        census = Suppliers.memoize(() -> Census.of(graph, alternatives, asOf));
    }

    @Override
    public LocalGraph.Result execute(String query, Map<String, Object> parameters) {
        return resident.execute(query, parameters);
    }

    @Override
    public String explain(String query, Map<String, Object> parameters) {
        return resident.explain(query, parameters);
    }

    @Override
    public List<String> describeGraph() {
        return census.get();
    }

    @Override
    public Vocabulary vocabulary() {
        return Vocabulary.of(schema, this);
    }

    @Override
    public void close() {
        resident.close();
    }
}
