package org.flinkcypher.api;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;

/** Planned queries over one graph, ready to be added to a Flink job. */
public final class CypherJob {
    private final Dataflow dataflow;
    private final SourcePlan intake;
    private final JobOptions options;
    private final boolean failsAlone;

    private CypherJob(Dataflow dataflow, SourcePlan intake, JobOptions options, boolean failsAlone) {
        this.failsAlone = failsAlone;
        this.dataflow = dataflow;
        this.intake = intake;
        this.options = options;
    }

    /**
     * Plans queries that read the graph once and share their work.
     *
     * @param queries their texts by name, in the map's order
     * @throws org.flinkcypher.error.QueryException if one is wrong or not supported
     */
    public static CypherJob plan(Graph graph, Map<String, String> queries, JobOptions options) {
        List<NamedQuery> named = queries.entrySet().stream()
                .map(query -> new NamedQuery(query.getKey(), query.getValue()))
                .toList();
        Dataflow dataflow = Planner.plan(named, graph.schema(), planOptions(graph, options));
        // With no snapshot to wait for, the query is answered for now, as a batch query is.
        boolean needsTime = dataflow.awaitsFirstSnapshot() && isTimeless(graph, options);
        return new CypherJob(
                dataflow,
                SourcePlan.forPlan(graph, options, dataflow.tables(), dataflow.readsClock()),
                needsTime ? options.withUntil(System.currentTimeMillis()) : options,
                false);
    }

    /** Whether the initial graph is the only snapshot. */
    static boolean isTimeless(Graph graph, JobOptions options) {
        return options.until() == Snapshots.INITIAL
                && graph.schema().tables().stream().noneMatch(TableSchema::changing);
    }

    static PlanOptions planOptions(Graph graph, JobOptions options) {
        return new PlanOptions(
                options.isContinuous() ? PlanOptions.Mode.CONTINUOUS : PlanOptions.Mode.BATCH,
                options.parameters(),
                options.asOf() == JobOptions.LATEST ? System.currentTimeMillis() : options.asOf(),
                options.every(),
                options.fastOperators(),
                graph.samples());
    }

    /**
     * The same job, which goes on while a query fails on some row. That query's output then has a
     * {@link ResultMessage.Failing}, and nothing more until the row is gone. Otherwise such a row fails the job with an
     * {@link org.flinkcypher.error.EvaluationException}.
     */
    public CypherJob isolatingFailures() {
        return new CypherJob(dataflow, intake, options, true);
    }

    /** The same job, whose clock runs on at least to this time. */
    public CypherJob runningThrough(long time) {
        return new CypherJob(dataflow, intake, options.withUntil(Math.max(options.until(), time)), failsAlone);
    }

    public List<ResultSchema> results() {
        return dataflow.results().stream().map(ResultSchema::of).toList();
    }

    public List<String> warnings() {
        return dataflow.warnings();
    }

    public String explain() {
        return dataflow.explain();
    }

    public String mermaid() {
        return dataflow.mermaid();
    }

    /** Whether the job reads a live source, and so runs until it is stopped. */
    public boolean isUnbounded() {
        return intake.isUnbounded();
    }

    /**
     * Adds the job's operators. Set the environment's parallelism, checkpointing and savepoint first. This turns on
     * streaming mode and aligned checkpoints.
     *
     * @return the queries' outputs, in their order
     */
    public List<QueryOutput> addTo(StreamExecutionEnvironment environment) {
        return addTo(environment, "cypher");
    }

    /** The same where one environment gets several jobs: {@code name} starts the uid of each operator. */
    public List<QueryOutput> addTo(StreamExecutionEnvironment environment, String name) {
        List<DataStream<ResultMessage>> streams = OwnOperators.add(
                environment,
                name,
                () -> intake.addTo(environment, name).results(dataflow, options.until(), failsAlone));
        List<ResultSchema> schemas = results();
        return IntStream.range(0, streams.size())
                .mapToObj(query -> new QueryOutput(schemas.get(query), streams.get(query)))
                .toList();
    }
}
