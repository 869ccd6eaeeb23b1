package org.flinkcypher.plan;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Query;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.logical.QueryPlan;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.physical.DataflowBuilder;
import org.flinkcypher.plan.rule.Constants;
import org.flinkcypher.plan.rule.Rules;
import org.flinkcypher.plan.translate.QueryTranslator;
import org.flinkcypher.plan.translate.Target;
import org.flinkcypher.semantics.Binder;

/** Compiles queries into one dataflow, in which they share all the work that is the same. */
public final class Planner {
    private Planner() {}

    /**
     * Plans the queries.
     *
     * @throws QueryException with the query's name, line and column, if one is wrong or not supported
     */
    public static Dataflow plan(List<NamedQuery> queries, GraphSchema schema, PlanOptions options) {
        boolean continuous = options.mode() == Mode.CONTINUOUS;
        DataflowBuilder dataflow = new DataflowBuilder(schema, continuous);
        List<String> warnings = new ArrayList<>();
        for (NamedQuery query : queries) {
            try {
                Query bound = Binder.bind(query.text());
                dataflow.add(query.name(), translate(bound, schema, options));
                SchemaWarnings.of(bound, schema).forEach(warning -> warnings.add(query.name() + ", " + warning));
            } catch (QueryException e) {
                throw e.locatedIn(query.name(), query.text());
            }
        }
        return dataflow.build(warnings);
    }

    private static QueryPlan translate(Query bound, GraphSchema schema, PlanOptions options) {
        boolean continuous = options.mode() == Mode.CONTINUOUS;
        boolean hasBindings = !schema.tables(TableSchema.Kind.BINDINGS).isEmpty();
        Variables variables = new Variables(bound.variableCount());
        Constants constants =
                new Constants(options.parameters(), hasBindings, continuous ? null : options.now(), variables);
        Query query = Rules.apply(constants.fill(bound), variables);
        Target target = new Target(
                schema, continuous, options.mode() == Mode.RESIDENT, options.every(), options.fastOperators());
        return QueryTranslator.translate(query, constants.bindingVariables(), target, variables);
    }
}
