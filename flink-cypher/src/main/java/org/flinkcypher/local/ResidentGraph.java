package org.flinkcypher.local;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanCache;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.plan.cost.Statistics;
import org.flinkcypher.plan.physical.DataflowBuilder;
import org.flinkcypher.state.column.Batch;

/**
 * A graph that stays in memory and answers one query after another. The adjacency and node indexes that a
 * query needs are built when first asked for and shared from then on; no answer is kept. Interrupting the caller cancels
 * its query with a {@link java.util.concurrent.CancellationException}.
 */
public final class ResidentGraph implements AutoCloseable {
    private static final String QUERY_NAME = "query";

    /** Below this much work, waking other threads costs more than they save. */
    private static final Duration QUICK = Duration.ofMillis(2);

    /** Within a stage, each step calls the next. */
    private static final int MOST_STEPS_IN_ONE_STAGE = 128;

    private final GraphSchema source;
    private final GraphSchema schema;
    private final ResidentTables tables;
    private final PlanCache plans;
    private final int parallelism;
    private final boolean fastOperators;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("flink-cypher-query-%d")
            .build());

    /** An index that memory runs short for is built again. */
    private final Cache<Step.Shared, Object> indexes =
            CacheBuilder.newBuilder().softValues().build();

    /** The plans whose last run was quick. They run on the caller's thread. */
    private final Set<PlanCache.Template> quick =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /**
     * An answer, in order if it has one.
     *
     * @param profile gives the plan with each operator's rows and time
     */
    public record Answer(ResultSpec result, List<Batch> rows, List<String> warnings, Supplier<String> profile) {}

    public ResidentGraph(GraphSchema schema, TableReader reader) {
        this(schema, reader, Runtime.getRuntime().availableProcessors(), true);
    }

    public ResidentGraph(GraphSchema schema, TableReader reader, int parallelism, boolean fastOperators) {
        this.parallelism = parallelism;
        this.fastOperators = fastOperators;
        source = schema;
        tables = new ResidentTables(schema, reader, this::derive);
        this.schema = tables.schema();
        plans = new PlanCache(new Statistics(this.schema, tables::sample));
    }

    /** Reads every table now, in one pass, and not each when a query first needs it. */
    public void load() {
        tables.load(source.tables());
    }

    /** Plans a query in which the clock reads {@code now}. */
    public Dataflow plan(String text, Map<String, Object> parameters, long now) {
        return Planner.plan(List.of(new NamedQuery(QUERY_NAME, text)), schema, options(parameters, now));
    }

    public Answer execute(String text, Map<String, Object> parameters, long now) {
        PlanCache.Planned planned = plans.plan(text, options(parameters, now));
        Dataflow dataflow = planned.dataflow();
        boolean alone = quick.remove(planned.template());
        ParallelRun run =
                alone ? prepare(dataflow.inOneStage(), 1, tables::rows) : prepare(dataflow, parallelism, tables::rows);
        List<Batch> rows = run.run(alone ? MoreExecutors.directExecutor() : threads);
        if (run.work().compareTo(QUICK) < 0 && dataflow.steps().size() <= MOST_STEPS_IN_ONE_STAGE) {
            quick.add(planned.template());
        }
        return new Answer(dataflow.results().get(0), rows, dataflow.warnings(), run::profile);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private PlanOptions options(Map<String, Object> parameters, long now) {
        return new PlanOptions(PlanOptions.Mode.RESIDENT, parameters, now, 0, fastOperators, tables::sample);
    }

    private List<Batch> derive(TableProjection table) {
        return rowsOf(DataflowBuilder.stepsFor(source, table), tables::stored);
    }

    private ParallelRun prepare(Dataflow dataflow, int subtasks, Function<TableProjection, List<Batch>> scanned) {
        Map<Integer, Object> shared = new HashMap<>();
        for (int step = 0; step < dataflow.steps().size(); step++) {
            Step.Shared wanted = dataflow.steps().get(step).shared();
            if (wanted != null) {
                shared.put(step, index(wanted));
            }
        }
        return new ParallelRun(
                dataflow, dataflow.tables().stream().map(scanned).toList(), shared, subtasks, threads::isShutdown);
    }

    private Object index(Step.Shared shared) {
        Object index = indexes.getIfPresent(shared);
        if (index == null) {
            index = shared.index().build(rowsOf(shared.rows(), tables::rows));
            indexes.put(shared, index);
        }
        return index;
    }

    /** An index nets its own rows, so they are tapped where they are made and not sent through a result. */
    private List<Batch> rowsOf(Step.Subplan shared, Function<TableProjection, List<Batch>> scanned) {
        List<Batch> rows = Collections.synchronizedList(new ArrayList<>());
        OperatorSpec tap = context -> (port, changes) -> rows.add(changes);
        int stage = shared.steps().get(shared.output()).stage();
        List<Step> steps = new ArrayList<>(shared.steps());
        steps.add(new Step(tap, List.of(new Step.Input(shared.output(), Exchange.LOCAL)), stage, false, false, null));
        prepare(new Dataflow(steps, List.of(), List.of(), List.of(), List.of()), parallelism, scanned)
                .run(threads);
        return rows;
    }
}
