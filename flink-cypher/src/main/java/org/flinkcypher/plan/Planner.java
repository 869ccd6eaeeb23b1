package org.flinkcypher.plan;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.clause.QueryPlanner;
import org.flinkcypher.plan.cost.Statistics;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.physical.DataflowBuilder;
import org.flinkcypher.plan.physical.QueryPlan;
import org.flinkcypher.plan.rows.Target;
import org.flinkcypher.plan.rule.Constants;
import org.flinkcypher.plan.rule.Rules;
import org.flinkcypher.semantics.Binder;
import org.jspecify.annotations.Nullable;

/** Compiles queries into one dataflow, in which they share all the work that is the same. */
public final class Planner {
    private Planner() {}

    /**
     * Plans the queries.
     *
     * @throws QueryException with the query's name, line and column, if one is wrong or not supported
     */
    public static Dataflow plan(List<NamedQuery> queries, GraphSchema schema, PlanOptions options) {
        return plan(queries, schema, options, false, bound -> bound, DataflowBuilder::build);
    }

    /** The same for a job that keeps the whole graph, so that more queries can be installed while it runs. */
    public static Dataflow planKeepingGraph(List<NamedQuery> queries, GraphSchema schema, PlanOptions options) {
        return plan(queries, schema, options, false, bound -> bound, DataflowBuilder::buildExporting);
    }

    /** Plans one of those. */
    public static Dataflow planOverKeptGraph(NamedQuery query, GraphSchema schema, PlanOptions options) {
        return planOverKeptGraph(query, schema, options, null);
    }

    /** @param why if given, plans the search for the matches behind some rows of the query */
    public static Dataflow planOverKeptGraph(
            NamedQuery query, GraphSchema schema, PlanOptions options, OneOff.@Nullable Why why) {
        return plan(
                List.of(query),
                schema,
                options,
                true,
                bound -> why == null ? bound : MatchesBehind.of(bound, why),
                DataflowBuilder::buildOverExports);
    }

    private static Dataflow plan(
            List<NamedQuery> queries,
            GraphSchema schema,
            PlanOptions options,
            boolean overKeptGraph,
            UnaryOperator<Query> rewrite,
            BiFunction<DataflowBuilder, List<String>, Dataflow> build) {

        List<String> warnings = new ArrayList<>();
        Statistics statistics = new Statistics(schema, options.samples());
        DataflowBuilder dataflow = new DataflowBuilder(statistics, options.mode());
        for (NamedQuery query : queries) {
            try {
                Query bound = Binder.bind(query.text());
                Filled filled = Filled.of(rewrite.apply(bound), statistics, options, overKeptGraph);
                dataflow.add(
                        query.name(),
                        query.text(),
                        bound.positions(),
                        filled.plan(filled.query().clauses()));
                warnings.addAll(warnings(query.name(), bound, schema));
            } catch (QueryException e) {
                throw e.locatedIn(query.name(), query.text());
            }
        }
        return build.apply(dataflow, warnings);
    }

    static List<String> warnings(String name, Query bound, GraphSchema schema) {
        return SchemaWarnings.of(bound, schema).stream()
                .map(warning -> name + ", " + warning)
                .toList();
    }

    /** A query with its parameters and the clock filled in. */
    record Filled(Query query, Map<String, Variable> bindings, Target target, Variables variables) {
        static Filled of(Query bound, Statistics statistics, PlanOptions options, boolean overKeptGraph) {
            boolean continuous = options.mode() == Mode.CONTINUOUS;
            TableSchema bindings = Iterables.getFirst(statistics.schema().tables(TableSchema.Kind.BINDINGS), null);
            Variables variables = new Variables(bound.variableCount());
            Constants constants = new Constants(
                    options.parameters(),
                    bindings,
                    continuous ? null : options.now(),
                    variables,
                    new SchemaUse(bound, statistics.schema())::propertyType);
            Target target = new Target(
                    statistics,
                    continuous,
                    options.mode() == Mode.RESIDENT,
                    overKeptGraph && !continuous,
                    options.every(),
                    options.fastOperators());
            return new Filled(constants.fill(bound), constants.bindingVariables(), target, variables);
        }

        /** Plans the query with these clauses for its own. */
        QueryPlan plan(List<Clause> clauses) {
            Query whole = query.withClauses(clauses);
            return QueryPlanner.plan(
                    Rules.apply(whole, target, variables, new SchemaUse(whole, target.schema())::propertyType),
                    ResultTypes.of(whole, target.schema()),
                    bindings,
                    target,
                    variables);
        }
    }
}
