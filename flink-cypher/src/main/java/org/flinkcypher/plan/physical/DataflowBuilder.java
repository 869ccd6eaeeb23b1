package org.flinkcypher.plan.physical;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.QuerySource;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.cost.Statistics;

/** Gathers the plans of a job's queries into one dataflow, in which they share the graph and all equal steps. */
public final class DataflowBuilder {
    /** Each is a round of messages in every snapshot. */
    private static final int MOST_STAGES = 250;

    private final Statistics statistics;
    private final GraphSchema schema;
    private final PlanOptions.Mode mode;
    private final StepList steps = new StepList();
    private final TableColumns columns = new TableColumns();
    private final List<Added> queries = new ArrayList<>();

    /** By table, the fields that some query reads. */
    private final SetMultimap<String, Field> read = LinkedHashMultimap.create();

    /** @param columns those of the result, then its binding and its sort keys */
    private record Added(
            String name,
            String text,
            Map<Expression, Position> positions,
            QueryPlan plan,
            List<Variable> columns,
            ReadVariables read) {}

    public DataflowBuilder(Statistics statistics, PlanOptions.Mode mode) {
        this.statistics = statistics;
        schema = statistics.schema();
        this.mode = mode;
    }

    /** For a resident graph: the steps that make some fields of a table's rows from what its sources hold. */
    public static Step.Subplan stepsFor(GraphSchema schema, TableProjection table) {
        DataflowBuilder builder = new DataflowBuilder(new Statistics(schema, Samples.NONE), PlanOptions.Mode.RESIDENT);
        builder.read.putAll(table.table(), table.fields());
        Flow rows = builder.steps.arrange(
                builder.graphSteps().rows(schema.table(table.table()), table.fields(), null),
                builder.columns.variables(table.fields()));
        return new Step.Subplan(builder.steps.steps(), rows.step());
    }

    /** @param positions as in {@link Query} */
    public void add(String name, String text, Map<Expression, Position> positions, QueryPlan query) {
        List<Variable> all = new ArrayList<>();
        query.columns().forEach(column -> all.add(column.variable()));
        if (query.binding() != null) {
            all.add(query.binding());
        }
        query.order().forEach(key -> all.add(key.variable()));
        queries.add(new Added(name, text, positions, query, all, new ReadVariables(query.plan(), all)));
    }

    /** The queries, over the columns of the graph that they read. */
    public Dataflow build(List<String> warnings) {
        queries.forEach(query -> query.read().addFieldsTo(read));
        return compile(
                mode == PlanOptions.Mode.RESIDENT
                        ? TableFlows.resident(statistics, steps)
                        : new TableFlows(statistics, graphSteps(), columns),
                warnings);
    }

    /** The same over the whole graph, which the job offers to the plans of {@link #buildOverExports}. */
    public Dataflow buildExporting(List<String> warnings) {
        schema.tables().forEach(table -> read.putAll(table.name(), TableColumns.all(table, schema)));
        GraphSteps graph = graphSteps();
        graph.exportAll();
        return compile(new TableFlows(statistics, graph, columns), warnings);
    }

    public Dataflow buildOverExports(List<String> warnings) {
        ImportedTables graph = new ImportedTables(schema, mode == PlanOptions.Mode.CONTINUOUS, steps, columns);
        return compile(new TableFlows(statistics, graph, columns), warnings);
    }

    private GraphSteps graphSteps() {
        return new GraphSteps(schema, mode, steps, columns, read);
    }

    private Dataflow compile(TableFlows tables, List<String> warnings) {
        List<String> nodeTables = schema.tables().stream()
                .filter(table -> table.kind() != TableSchema.Kind.RELATIONSHIPS)
                .map(TableSchema::name)
                .toList();
        List<ResultSpec> results = new ArrayList<>();
        List<QuerySource> sources = new ArrayList<>();
        for (Added query : queries) {
            steps.begin(new SourceNotes(query.positions()));
            Flow flow = new PlanCompiler(
                            tables, steps, query.read(), query.plan().estimator())
                    .compile(query.plan().plan(), query.columns());
            if (steps.stageOf(flow) > MOST_STAGES) {
                throw new QueryException(
                                ErrorCode.QUERY_TOO_LARGE,
                                "The query needs more than " + MOST_STAGES + " shuffles one after another",
                                null)
                        .locatedIn(query.name(), query.text());
            }
            results.add(result(query, flow.step()));
            sources.add(new QuerySource(query.text(), nodeTables, steps.notes().steps()));
        }
        return new Dataflow(
                steps.steps(), steps.labels(), List.copyOf(results), List.copyOf(sources), List.copyOf(warnings));
    }

    private static ResultSpec result(Added query, int step) {
        QueryPlan plan = query.plan();
        int firstKey = query.columns().size() - plan.order().size();
        return new ResultSpec(
                query.name(),
                plan.columns().stream().map(Query.Column::name).toList(),
                plan.columns().stream().map(column -> column.variable().type()).toList(),
                plan.binding() != null,
                IntStream.range(0, plan.order().size())
                        .mapToObj(key -> new SortColumn(
                                firstKey + key, plan.order().get(key).descending()))
                        .toList(),
                plan.sortedColumns(),
                step);
    }
}
