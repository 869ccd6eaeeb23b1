package org.flinkcypher.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TextHint;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.Types;

/** Finds where a query computes with, sorts or compares a property that has a {@link TextHint}. */
final class TextUsedAsValue {
    private static final Set<Operation> ARITHMETIC = EnumSet.range(Operation.ADD, Operation.NEGATE);
    private static final Set<String> NUMERIC_FUNCTIONS =
            Set.of("abs", "ceil", "exp", "floor", "log", "log10", "round", "sign", "sqrt");
    private static final Set<AggregateFunction> TAKING_ANY_VALUE =
            EnumSet.of(AggregateFunction.COUNT, AggregateFunction.COLLECT);

    private final GraphSchema schema;
    private final SchemaUse use;
    private final Map<Variable, Expression> aliases = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    record Finding(Expression.Property property, TextHint hint) {
        String warning() {
            return "The property '" + property.key() + "' is used as "
                    + (hint.resembles().isNumber() ? "a number" : "a date or time") + ", but holds text. "
                    + hint.reason();
        }
    }

    private TextUsedAsValue(GraphSchema schema, SchemaUse use) {
        this.schema = schema;
        this.use = use;
    }

    static List<Finding> in(Query query, GraphSchema schema, SchemaUse use) {
        TextUsedAsValue search = new TextUsedAsValue(schema, use);
        if (!schema.hints().isEmpty()) {
            Clauses.walkAll(query.clauses(), search::noteAlias);
            use.expressions().forEach(search::check);
            Clauses.walkAll(query.clauses(), search::check);
        }
        return search.findings;
    }

    private void noteAlias(Clause clause) {
        if (clause instanceof Clause.Let let) {
            aliases.put(let.variable(), let.value());
        }
    }

    private void check(Clause clause) {
        if (clause instanceof Clause.OrderBy order) {
            order.items().forEach(item -> usedAsValue(item.key(), false));
        } else if (clause instanceof Clause.Aggregate aggregate) {
            aggregate.aggregations().stream()
                    .filter(aggregation -> !TAKING_ANY_VALUE.contains(aggregation.function()))
                    .forEach(aggregation -> aggregation.arguments().forEach(argument -> usedAsValue(argument, false)));
        }
    }

    private void check(Expression expression) {
        if (expression instanceof Expression.Call call && NUMERIC_FUNCTIONS.contains(call.function())) {
            call.arguments().forEach(argument -> usedAsValue(argument, false));
        } else if (expression instanceof Expression.Operate operate) {
            List<Expression> operands = operate.operands();
            for (int side = 0; side < Math.min(operands.size(), 2); side++) {
                check(operate.operation(), operands.get(side), operands.get(operands.size() - 1 - side));
            }
        }
    }

    private void check(Operation operation, Expression operand, Expression other) {
        Type whole = Objects.requireNonNullElseGet(use.propertyType(other), () -> Types.of(other));
        Type type = operation == Operation.IN ? whole.item() : whole;
        boolean temporal = type.equals(Type.TEMPORAL);
        boolean computes = operation.isInequality() || ARITHMETIC.contains(operation);
        boolean matches = operation.isComparison() || operation == Operation.IN;
        if (computes
                ? !type.equals(Type.STRING)
                : matches && (temporal || type.isNumber() || other instanceof Expression.Parameter)) {
            usedAsValue(operand, temporal);
        }
    }

    /** @param temporal whether it is certain to be used as a date or time */
    private void usedAsValue(Expression expression, boolean temporal) {
        if (expression instanceof Expression.Read read && aliases.containsKey(read.variable())) {
            usedAsValue(aliases.get(read.variable()), temporal);
        } else if (expression instanceof Expression.Call call && call.function().equals("coalesce")) {
            call.arguments().forEach(argument -> usedAsValue(argument, temporal));
        } else if (expression instanceof Expression.Property property
                && Types.of(property.target()).isEntity()) {
            for (TableSchema table : use.tables(property.target())) {
                schema.hints().stream()
                        .filter(hint -> hint.table().equals(table.name()))
                        .filter(hint -> hint.property() == null
                                ? temporal && mayBeText(table, property.key())
                                : hint.property().equals(property.key()))
                        .forEach(hint -> findings.add(new Finding(property, hint)));
            }
        }
    }

    private static boolean mayBeText(TableSchema table, String property) {
        Type type = table.properties().getOrDefault(property, table.open() ? Type.STORED : Type.NULL);
        return type.equals(Type.STRING) || type.equals(Type.STORED);
    }
}
