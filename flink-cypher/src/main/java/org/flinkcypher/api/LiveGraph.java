package org.flinkcypher.api;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.flink.MessageTypes;
import org.flinkcypher.flink.RequestPlanner;
import org.flinkcypher.flink.Topology;
import org.flinkcypher.graph.change.QueryRequest;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.plan.Planner;

/** A job that keeps a whole graph current, and takes its queries from a stream while it runs. */
public final class LiveGraph {
    /** The type of that stream. */
    public static final TypeInformation<QueryRequest> REQUESTS = MessageTypes.REQUEST;

    private static final String NAME = "cypher";

    private LiveGraph() {}

    /** Keeps an answer current. Where it replaces a query with the same columns, only the difference is emitted. */
    public static QueryRequest follow(String name, String text, Map<String, ?> parameters) {
        return new QueryRequest(QueryRequest.Kind.FOLLOW, name, text, JavaValues.parameters(parameters));
    }

    /** Answers as of the last snapshot that has closed. */
    public static QueryRequest once(String name, String text, Map<String, ?> parameters) {
        return new QueryRequest(QueryRequest.Kind.ONCE, name, text, JavaValues.parameters(parameters));
    }

    public static QueryRequest drop(String name) {
        return new QueryRequest(QueryRequest.Kind.DROP, name, "", Map.of());
    }

    /**
     * Adds the job's operators, as {@link CypherJob#addTo} does. A query starts at the last snapshot that had closed when its
     * request came, with its whole answer at that time. One that is wrong gets a {@code ResultMessage.Failing}.
     *
     * @param options those of a continuous job
     * @return the messages of all queries. Each subtask has its share of a query's rows, and its own marks.
     */
    public static DataStream<ResultBundle> addTo(
            StreamExecutionEnvironment environment,
            Graph graph,
            JobOptions options,
            DataStream<QueryRequest> requests) {
        if (!options.isContinuous()) {
            throw new IllegalArgumentException("A live graph needs the options of a continuous job");
        }
        Dataflow dataflow = Planner.planKeepingGraph(List.of(), graph.schema(), CypherJob.planOptions(graph, options));
        Intake intake = Intake.forPlan(graph, options, dataflow.tables(), true);
        Topology.Asking asking = new Topology.Asking(
                requests, new RequestPlanner(graph.schema(), options.every(), options.fastOperators()));
        return OwnOperators.add(
                environment,
                NAME,
                () -> intake.addTo(environment, NAME)
                        .results(dataflow, options.until(), true, asking)
                        .requested());
    }
}
