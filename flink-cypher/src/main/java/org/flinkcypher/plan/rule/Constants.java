package org.flinkcypher.plan.rule;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** Fills in parameters and the clock, and works out what is then constant. */
public final class Constants {
    /** Functions whose result can be far larger than the query, and so stays out of the plan. */
    private static final Set<String> GENERATORS = Set.of("range");

    private final Map<String, Object> parameters;
    private final @Nullable TableSchema bindings;
    private final @Nullable Long now;
    private final Variables variables;
    private final TemporalText given;
    private final Map<String, Variable> bindingVariables = new LinkedHashMap<>();

    /**
     * Prepares to fill in one query.
     *
     * @param bindings the table from which the parameters come that are not given
     * @param now null where the clock runs, so that answers must be retractable
     * @param propertyTypes as for {@link Rules#apply}
     */
    public Constants(
            Map<String, Object> parameters,
            @Nullable TableSchema bindings,
            @Nullable Long now,
            Variables variables,
            Function<Expression, @Nullable Type> propertyTypes) {
        this.parameters = parameters;
        this.bindings = bindings;
        this.now = now;
        this.variables = variables;
        given = new TemporalText(variables, propertyTypes);
    }

    public Query fill(Query query) {
        if (now == null) {
            RandomCalls.refuseWhereRowsChange(query, bindings != null);
        }
        List<Clause> clauses = Clauses.mapExpressions(
                query.clauses(), expression -> Expressions.rewrite(expression, part -> fill(part, query)));
        Query filled = query.withClauses(clauses);
        return now == null ? NamedClocks.inline(filled) : filled;
    }

    /** The variable that stands for each parameter that the bindings give. */
    public Map<String, Variable> bindingVariables() {
        return bindingVariables;
    }

    private Expression fill(Expression expression, Query query) {
        if (expression instanceof Expression.Parameter parameter) {
            return valueOf(parameter.name(), query);
        } else if (GraphAccess.isClock(expression)) {
            return now == null ? expression : new Literal(now);
        }
        return given.readAsTemporal(expression);
    }

    private Expression valueOf(String name, Query query) {
        if (parameters.containsKey(name)) {
            return given.note(new Literal(parameters.get(name)));
        } else if (bindings != null) {
            Expression value =
                    new Read(bindingVariables.computeIfAbsent(name, key -> variables.fresh("$" + key, Type.STORED)));
            Type type = bindings.properties().getOrDefault(name, Type.STORED);
            return Set.of(Type.STRING, Type.STORED, Type.ANY).contains(Types.item(type)) ? given.note(value) : value;
        }
        throw new QueryException(
                ErrorCode.MISSING_PARAMETER,
                "The parameter $" + name + " has no value",
                query.parameters().get(name));
    }

    /** Its result, where constant conditions alone choose it. */
    private static Expression decided(Expression.Case choice) {
        for (int i = 0; i < choice.conditions().size(); i++) {
            Expression condition = choice.conditions().get(i);
            if (condition.equals(Expression.TRUE)) {
                return choice.results().get(i);
            } else if (!condition.equals(Expression.FALSE) && !condition.equals(Expression.NULL)) {
                return choice;
            }
        }
        return choice.otherwise();
    }

    private static boolean isFoldable(Expression expression) {
        boolean computes = (expression instanceof Operate && !GraphAccess.isClock(expression))
                || expression instanceof Property
                || (expression instanceof Expression.Call call
                        && !GENERATORS.contains(call.function())
                        && !Safety.isRandomCall(call)
                        && !GraphAccess.isEndpoint(call));
        return computes && Expressions.children(expression).stream().allMatch(Literal.class::isInstance);
    }

    /** The value of an expression whose operands are constants. One that fails stays, to fail only if a row reaches it. */
    static Expression folded(Expression expression) {
        if (expression instanceof Expression.Case choice) {
            return decided(choice);
        }
        try {
            return isFoldable(expression)
                    ? new Literal(RowExpression.compile(expression, List.of()).evaluate())
                    : expression;
        } catch (EvaluationException e) {
            return expression;
        }
    }
}
