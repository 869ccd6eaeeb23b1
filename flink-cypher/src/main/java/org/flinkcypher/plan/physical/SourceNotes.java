package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.flinkcypher.dataflow.QuerySource;
import org.flinkcypher.error.Position;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.jspecify.annotations.Nullable;

/** Notes, while one query is compiled, where its text has the parts of each step that can fail. */
final class SourceNotes {
    private final Map<Variable, Position> declarations = new HashMap<>();

    /** By the name of its column, such as {@code a.price}, where a property is first read. */
    private final Map<String, Position> properties = new HashMap<>();

    private final Map<Integer, QuerySource.StepSource> steps = new HashMap<>();

    /** @param positions as in {@link org.flinkcypher.ir.Query} */
    SourceNotes(Map<Expression, Position> positions) {
        positions.forEach((expression, position) -> {
            if (expression instanceof Expression.Read read) {
                declarations.put(read.variable(), position);
            } else if (expression instanceof Expression.Property property
                    && property.target() instanceof Expression.Read) {
                properties.merge(ExpressionText.of(property), position, BinaryOperator.minBy(Position.IN_TEXT));
            }
        });
    }

    Map<Integer, QuerySource.StepSource> steps() {
        return Map.copyOf(steps);
    }

    /** For a step whose sites are expressions over these columns. */
    void expressions(int step, OperatorSpec spec, List<Variable> columns) {
        expressions(step, spec, columns, null);
    }

    /** @param whole where errors that belong to no expression are shown */
    void expressions(int step, OperatorSpec spec, List<Variable> columns, @Nullable Position whole) {
        List<@Nullable Position> sites = new ArrayList<>();
        spec.sites().forEach(site -> sites.add(position((Expression) site, columns)));
        note(step, sites, whole, columns);
    }

    /** For a step whose sites are the aggregates with these results. */
    void aggregates(int step, List<Variable> results, List<Variable> columns) {
        List<@Nullable Position> sites = new ArrayList<>();
        results.forEach(result -> sites.add(declarations.get(result)));
        note(step, sites, null, columns);
    }

    /** Where the first of these variables that the text has is declared. */
    @Nullable
    Position declaration(List<Variable> variables) {
        return variables.stream()
                .map(declarations::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private void note(int step, List<@Nullable Position> sites, @Nullable Position whole, List<Variable> columns) {
        Position position = whole != null
                ? whole
                : sites.stream().filter(Objects::nonNull).findFirst().orElse(null);
        steps.putIfAbsent(step, new QuerySource.StepSource(sites, position, List.copyOf(columns)));
    }

    /** An expression that the planner has made is shown at its first operand that the text has. */
    private @Nullable Position position(Expression site, List<Variable> columns) {
        if (site instanceof Expression.Read read) {
            int column = Layout.indexOf(read.variable());
            Variable variable = column >= 0 && column < columns.size() ? columns.get(column) : read.variable();
            return declarations.getOrDefault(variable, properties.get(variable.name()));
        }
        Position position = Origin.of(site);
        if (position == null) {
            for (Expression operand : Expressions.children(site)) {
                position = position == null ? position(operand, columns) : position;
            }
        }
        return position;
    }
}
