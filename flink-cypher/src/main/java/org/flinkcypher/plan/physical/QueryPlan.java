package org.flinkcypher.plan.physical;

import java.util.List;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.plan.cost.Estimator;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.jspecify.annotations.Nullable;

/**
 * A whole query's plan.
 *
 * @param binding the map of parameters that a row answers, where the query runs for many
 * @param sortedColumns the leading keys of its ORDER BY that are returned columns, also where it is continuous
 */
public record QueryPlan(
        Plan plan,
        List<Query.Column> columns,
        @Nullable Variable binding,
        List<Node.SortKey> order,
        List<SortColumn> sortedColumns,
        Estimator estimator) {}
