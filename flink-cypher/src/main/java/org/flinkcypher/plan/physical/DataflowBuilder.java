package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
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

    public DataflowBuilder(GraphSchema schema, boolean continuous) {
        this.schema = schema;
        this.continuous = continuous;
    }

    public void add(String name, QueryPlan query) {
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
            throw new QueryException("The query needs more than " + MOST_STAGES + " shuffles one after another", null);
        }
        results.add(new ResultSpec(
                name,
                query.columns().stream().map(Query.Column::name).toList(),
                query.columns().stream().map(column -> column.variable().type()).toList(),
                query.binding() != null,
                List.copyOf(order),
                query.sortedColumns(),
                flow.step()));
    }

    public Dataflow build(List<String> warnings) {
        return new Dataflow(steps.steps(), steps.labels(), List.copyOf(results), List.copyOf(warnings));
    }
}
