package org.flinkcypher.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.flink.MessageTypes;
import org.flinkcypher.flink.RequestPlanner;
import org.flinkcypher.graph.FixedSamples;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.plan.Planner;
import org.jspecify.annotations.Nullable;

/** A job that keeps a whole graph current, and takes its queries while it runs. */
public final class LiveGraph {
    /** The type of a stream of requests. */
    public static final TypeInformation<QueryRequest> REQUESTS = MessageTypes.REQUEST;

    private static final String NAME = "cypher";

    private final JobOptions options;
    private final Dataflow dataflow;
    private final SourcePlan intake;
    private final RequestPlanner planner;
    private final boolean isTimeless;

    /** @param plan gives the text of {@code explain} */
    public record Checked(ResultSchema schema, List<String> warnings, Supplier<String> plan) {}

    /** @param options those of a continuous job */
    public LiveGraph(Graph graph, JobOptions options) {
        if (!options.isContinuous()) {
            throw new IllegalArgumentException("A live graph needs the options of a continuous job");
        }
        this.options = options;
        isTimeless = CypherJob.isTimeless(graph, options);
        dataflow = Planner.planKeepingGraph(List.of(), graph.schema(), CypherJob.planOptions(graph, options));
        intake = SourcePlan.forPlan(graph, options, dataflow.tables(), true);
        planner = new RequestPlanner(
                UUID.randomUUID(),
                graph.schema(),
                FixedSamples.of(graph.schema(), graph.samples()),
                options.every(),
                options.fastOperators(),
                intake.isUnbounded());
    }

    /** Keeps an answer current. Where it replaces a query with the same columns, only the difference is emitted. */
    public static QueryRequest follow(String name, String text, Map<String, ?> parameters) {
        return QueryRequest.follow(name, text, JavaValues.parameters(parameters), 0);
    }

    /** Answers as of the last snapshot that has closed. */
    public static QueryRequest once(String name, String text, Map<String, ?> parameters) {
        return QueryRequest.once(name, text, JavaValues.parameters(parameters), OneOff.at(System.currentTimeMillis()));
    }

    public static QueryRequest drop(String name) {
        return QueryRequest.drop(name);
    }

    /** Whether some source has no end of its own. */
    public boolean isUnbounded() {
        return intake.isUnbounded();
    }

    /**
     * Plans a request's query as the job will. Any thread may ask.
     *
     * @throws org.flinkcypher.error.QueryException if it is wrong or not supported
     */
    public Checked check(QueryRequest request) {
        Dataflow plan = planner.plan(request, Snapshots.INITIAL);
        List<String> warnings = new ArrayList<>(plan.warnings());
        if (isTimeless && plan.awaitsFirstSnapshot()) {
            warnings.add(
                    "The query needs the clock's value, but nothing in this graph has a time, so its answer stays empty. Ask it as a one-off query.");
        }
        return new Checked(ResultSchema.of(plan.results().get(0)), warnings, plan::explain);
    }

    /**
     * Adds the job's operators, as {@link CypherJob#addTo} does. A query starts at the last snapshot that had closed when its
     * request came, with its whole answer at that time. One that is wrong gets a {@code ResultMessage.Failing}.
     *
     * @return the messages of all queries, at parallelism 1
     */
    public DataStream<ResultBundle> addTo(StreamExecutionEnvironment environment, DataStream<QueryRequest> requests) {
        return add(environment, requests, (answers, metadata) -> answers::emit);
    }

    /**
     * The same with a handler inside the job, which makes the requests and can read the answers' state.
     *
     * @return what the handler emits
     */
    public DataStream<ResultBundle> addTo(StreamExecutionEnvironment environment, AnswerHandler.Factory handler) {
        return add(environment, null, handler);
    }

    private DataStream<ResultBundle> add(
            StreamExecutionEnvironment environment,
            @Nullable DataStream<QueryRequest> requests,
            AnswerHandler.Factory handler) {
        return OwnOperators.add(
                environment,
                NAME,
                () -> intake.addTo(environment, NAME).answers(dataflow, options.until(), planner, requests, handler));
    }
}
