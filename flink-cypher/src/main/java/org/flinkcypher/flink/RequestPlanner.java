package org.flinkcypher.flink;

import java.io.Serializable;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.QueryRequest;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;

/** Plans the queries that are asked of a running job. Each worker and each subtask of the result comes to the same plan. */
public record RequestPlanner(GraphSchema schema, long every, boolean fastOperators) implements Serializable {
    /** @throws org.flinkcypher.error.QueryException if the query is wrong or not supported */
    Dataflow plan(QueryRequest request, long snapshot) {
        PlanOptions options = new PlanOptions(
                request.kind() == QueryRequest.Kind.FOLLOW ? PlanOptions.Mode.CONTINUOUS : PlanOptions.Mode.BATCH,
                request.parameters(),
                snapshot == Snapshots.INITIAL ? 0 : snapshot,
                every,
                fastOperators);
        return Planner.planOverKeptGraph(new NamedQuery(request.name(), request.text()), schema, options);
    }
}
