package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.function.Functions;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause.Aggregation;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Type.Kind;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.CallContext;

/** Gathers the aggregates of one {@code WITH} or {@code RETURN}, and stands a variable in the place of each. */
final class Aggregations {
    static final Map<String, AggregateFunction> FUNCTIONS = Map.ofEntries(
            Map.entry("count", AggregateFunction.COUNT),
            Map.entry("sum", AggregateFunction.SUM),
            Map.entry("avg", AggregateFunction.AVG),
            Map.entry("min", AggregateFunction.MIN),
            Map.entry("max", AggregateFunction.MAX),
            Map.entry("collect", AggregateFunction.COLLECT),
            Map.entry("collect_list", AggregateFunction.COLLECT),
            Map.entry("stdev", AggregateFunction.STDEV),
            Map.entry("stdev_samp", AggregateFunction.STDEV),
            Map.entry("stdevp", AggregateFunction.STDEVP),
            Map.entry("stdev_pop", AggregateFunction.STDEVP),
            Map.entry("percentilecont", AggregateFunction.PERCENTILE_CONT),
            Map.entry("percentile_cont", AggregateFunction.PERCENTILE_CONT),
            Map.entry("percentiledisc", AggregateFunction.PERCENTILE_DISC),
            Map.entry("percentile_disc", AggregateFunction.PERCENTILE_DISC));

    private final SymbolTable symbols;
    private final Scope input;
    private final List<Aggregation> found = new ArrayList<>();
    private int calls;
    private boolean closed;

    Aggregations(SymbolTable symbols, Scope input) {
        this.symbols = symbols;
        this.input = input;
    }

    /** Ends the projection's items. Its {@code ORDER BY} may repeat their aggregates, and add none. */
    List<Aggregation> close() {
        closed = true;
        return List.copyOf(found);
    }

    /** How many calls have been bound, repeats included. */
    int calls() {
        return calls;
    }

    Expression bind(AggregateFunction function, CallContext call) {
        calls++;
        List<Expression> arguments = arguments(function, call);
        boolean distinct = call.DISTINCT() != null;
        for (Aggregation known : found) {
            if (known.function() == function
                    && known.distinct() == distinct
                    && known.arguments().equals(arguments)) {
                return new Expression.Read(known.result());
            }
        }
        if (closed) {
            throw Faults.at(
                    ErrorCode.INVALID_AGGREGATION,
                    call,
                    "ORDER BY can use only the aggregates that its WITH or RETURN lists");
        }
        Type argument = arguments.isEmpty() ? Type.NULL : Types.of(arguments.get(0));
        Variable result = symbols.variable(Tokens.source(call), Types.ofAggregate(function, argument), call);
        found.add(new Aggregation(result, function, distinct, arguments));
        return new Expression.Read(result);
    }

    private List<Expression> arguments(AggregateFunction function, CallContext call) {
        String name = call.functionName().getText() + "()";
        if (function == AggregateFunction.COUNT && call.STAR() != null && call.DISTINCT() == null) {
            return List.of();
        }
        boolean percentile =
                function == AggregateFunction.PERCENTILE_CONT || function == AggregateFunction.PERCENTILE_DISC;
        int count = percentile ? 2 : 1;
        TypeChecks.requireArguments(call, count, count);
        List<Expression> arguments = new ExpressionBinder(symbols, input).bindAll(call.expression());
        for (int i = 0; i < count; i++) {
            Expression argument = arguments.get(i);
            if (Expressions.contains(argument, Aggregations::isRandom)) {
                throw Faults.at(
                        ErrorCode.INVALID_AGGREGATION,
                        call,
                        name + " cannot aggregate a random value. Name the value in a WITH first");
            }
            switch (function) {
                case SUM, AVG -> TypeChecks.require(argument, name, call.expression(i), Kind.NUMBER, Kind.TEMPORAL);
                case STDEV, STDEVP, PERCENTILE_CONT, PERCENTILE_DISC ->
                    TypeChecks.require(argument, name, call.expression(i), Kind.NUMBER);
                default -> {}
            }
        }
        return arguments;
    }

    static boolean isRandom(Expression expression) {
        return expression instanceof Expression.Call call
                && !Functions.lookup(call.function()).orElseThrow().deterministic();
    }
}
