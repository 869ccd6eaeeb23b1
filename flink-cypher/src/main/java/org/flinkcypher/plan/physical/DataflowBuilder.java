package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.QuerySource;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.QueryPlan;

/** Gathers the plans of a job's queries into one dataflow. */
public final class DataflowBuilder {
    /** Each stage is a Flink operator with network buffers of its own. */
    private static final int MOST_STAGES = 250;

    private final GraphSchema schema;
    private final boolean continuous;
    private final StepList steps = new StepList();
    private final List<ResultSpec> results = new ArrayList<>();
    private final List<QuerySource> sources = new ArrayList<>();

    public DataflowBuilder(GraphSchema schema, boolean continuous) {
        this.schema = schema;
        this.continuous = continuous;
    }

    /** @param positions as in {@link Query} */
    public void add(String name, String text, Map<Expression, Position> positions, QueryPlan query) {
        steps.begin(new SourceNotes(positions));
        List<Variable> columns = new ArrayList<>();
        query.columns().forEach(column -> columns.add(column.variable()));
        if (query.binding() != null) {
            columns.add(query.binding());
        }
        List<SortColumn> order = new ArrayList<>();
        for (Node.SortKey key : query.order()) {
            order.add(new SortColumn(columns.size(), key.descending()));
            columns.add(key.variable());
        }
        Flow flow = new PlanCompiler(schema, continuous, steps, query.plan(), columns).compile();
        if (steps.steps().get(flow.step()).stage() > MOST_STAGES) {
            throw new QueryException(
                    ErrorCode.QUERY_TOO_LARGE,
                    "The query needs more than " + MOST_STAGES + " shuffles one after another",
                    null);
        }
        results.add(new ResultSpec(
                name,
                query.columns().stream().map(Query.Column::name).toList(),
                query.columns().stream().map(column -> column.variable().type()).toList(),
                query.binding() != null,
                List.copyOf(order),
                query.sortedColumns(),
                flow.step()));
        List<String> nodeTables = schema.tables().stream()
                .filter(table -> table.kind() != TableSchema.Kind.RELATIONSHIPS)
                .map(TableSchema::name)
                .toList();
        sources.add(new QuerySource(text, nodeTables, steps.notes().steps()));
    }

    public Dataflow build(List<String> warnings) {
        return new Dataflow(
                steps.steps(), steps.labels(), List.copyOf(results), List.copyOf(sources), List.copyOf(warnings));
    }
}
