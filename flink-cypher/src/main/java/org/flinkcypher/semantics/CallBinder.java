package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.function.Functions;
import org.flinkcypher.function.ScalarFunction;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.CallContext;
import org.flinkcypher.syntax.grammar.CypherParser.ExpressionContext;

/** Binds one call: of an aggregate, {@code exists}, a clock or a scalar function. */
final class CallBinder {
    /** Other names of functions, most of them GQL's. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "ceiling",
            "ceil",
            "ln",
            "log",
            "path_length",
            "length",
            "duration_between",
            "duration.between",
            "local_time",
            "localtime",
            "local_datetime",
            "localdatetime",
            "zoned_time",
            "time",
            "zoned_datetime",
            "datetime",
            "apoc.date.currenttimestamp",
            "timestamp");

    private final ExpressionBinder expressions;
    private final SymbolTable symbols;
    private final CallContext call;
    private final String written;

    CallBinder(ExpressionBinder expressions, CallContext call) {
        this.expressions = expressions;
        this.symbols = expressions.symbols();
        this.call = call;
        this.written = call.functionName().getText().replace("`", "");
    }

    Expression bind() {
        String lower = written.toLowerCase(Locale.ROOT);
        String name = SYNONYMS.getOrDefault(lower, lower);
        AggregateFunction aggregate = Aggregations.FUNCTIONS.get(name);
        if (aggregate != null) {
            return aggregate(aggregate);
        }
        if (call.DISTINCT() != null) {
            throw Faults.at(
                    ErrorCode.INVALID_AGGREGATION,
                    call,
                    "DISTINCT belongs only in an aggregate, and " + Faults.quoted(written) + " is none");
        }
        if (name.equals("property_exists")) {
            TypeChecks.requireArguments(call, 2, 2);
            return exists(
                    expressions.property(expressions.bind(call.expression(0)), Tokens.name(call.expression(1)), call));
        }
        Optional<QueryException> missing =
                Functions.lookup(name).isEmpty() ? Missing.refusal(written, call) : Optional.empty();
        if (missing.isPresent()) {
            throw missing.get();
        }
        List<Expression> arguments = call.expression().stream()
                .map(argument -> argument(name, argument))
                .toList();
        if (name.equals("exists")) {
            TypeChecks.requireArguments(call, 1, 1);
            return exists(arguments.get(0));
        }
        if (ClockCalls.readsClock(name, arguments)) {
            return new ClockCalls(symbols, call).bind(name, arguments);
        }
        if (name.endsWith(".truncate")
                && arguments.size() == 1
                && Functions.lookup(name).isPresent()) {
            arguments = List.of(arguments.get(0), new ClockCalls(symbols, call).bind("datetime", List.of()));
            return symbols.placed(new Expression.Call(name, arguments), call);
        }
        check(Functions.lookup(name).orElseThrow(this::unknown), arguments);
        return symbols.placed(new Expression.Call(name, arguments), call);
    }

    private Expression aggregate(AggregateFunction function) {
        Aggregations aggregations = expressions.aggregations();
        if (aggregations == null) {
            throw Faults.at(
                    ErrorCode.INVALID_AGGREGATION,
                    call,
                    written + "() is an aggregate. It can stand only in an item of WITH or RETURN, "
                            + "and not inside another aggregate or a loop over a list");
        }
        return aggregations.bind(function, call);
    }

    /** The form in {@code normalize(text, NFKC)} is a bare word. */
    private Expression argument(String function, ExpressionContext argument) {
        String word = argument.getText().toUpperCase(Locale.ROOT);
        return function.equals("normalize") && argument != call.expression(0) && word.matches("NFK?[CD]")
                ? new Literal(word)
                : expressions.bind(argument);
    }

    private Expression exists(Expression argument) {
        if (argument instanceof Expression.Property) {
            return new Expression.Operate(Operation.IS_NOT_NULL, argument);
        }
        if (!symbols.usedAsCondition(argument)) {
            throw Faults.at(
                    ErrorCode.INVALID_ARGUMENT,
                    call,
                    "exists() takes a pattern or a property. For other values, write IS NOT NULL");
        }
        return argument;
    }

    private void check(ScalarFunction function, List<Expression> arguments) {
        TypeChecks.requireArguments(call, function.minArguments(), function.maxArguments());
        for (int i = 0; i < arguments.size(); i++) {
            symbols.refuseIfPattern(arguments.get(i));
            Type type = Types.of(arguments.get(i));
            if (!function.accepts(i, type)) {
                throw Faults.at(
                        ErrorCode.TYPE_MISMATCH,
                        call.expression(i),
                        function.name() + "() needs " + function.expects(i) + ", not "
                                + TypeChecks.describe(type.kind()));
            }
        }
    }

    private QueryException unknown() {
        List<String> known = new ArrayList<>(List.of("exists", "timestamp"));
        known.addAll(Aggregations.FUNCTIONS.keySet());
        Functions.all().forEach(function -> known.add(function.name()));
        return Faults.at(
                ErrorCode.UNKNOWN_FUNCTION,
                call,
                "Unknown function " + Faults.quoted(written) + Faults.suggestion(written, known));
    }
}
