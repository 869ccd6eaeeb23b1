package org.flinkcypher.semantics;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.syntax.grammar.CypherParser.CallContext;

/** Lowers the calls that read the clock onto {@link Operation#NOW}. All of Cypher's clocks are the snapshot's. */
final class ClockCalls {
    private static final Set<String> CONSTRUCTORS = Set.of("datetime", "localdatetime", "date", "time", "localtime");
    private static final Pattern NAMED_CLOCK = Pattern.compile("(\\w+)\\.(?:transaction|statement|realtime)");

    private final SymbolTable symbols;
    private final CallContext call;

    ClockCalls(SymbolTable symbols, CallContext call) {
        this.symbols = symbols;
        this.call = call;
    }

    static boolean readsClock(String name, List<Expression> arguments) {
        if (CONSTRUCTORS.contains(name)) {
            return arguments.isEmpty() || (arguments.size() == 1 && isOnlyZone(arguments.get(0)));
        }
        Matcher clock = NAMED_CLOCK.matcher(name);
        return name.equals("timestamp") || (clock.matches() && CONSTRUCTORS.contains(clock.group(1)));
    }

    Expression bind(String name, List<Expression> arguments) {
        Expression now = symbols.placed(new Operate(Operation.NOW), call);
        if (name.equals("timestamp")) {
            TypeChecks.requireArguments(call, 0, 0);
            return now;
        }
        TypeChecks.requireArguments(call, 0, 1);
        String constructor = name.split("\\.")[0];
        if (arguments.isEmpty()) {
            return from(constructor, new Literal("epochMillis"), now);
        }
        Expression argument = arguments.get(0);
        Expression zone = isOnlyZone(argument) ? ((Operate) argument).operands().get(1) : argument;
        TypeChecks.require(zone, "A time zone", call.expression(0), Type.Kind.STRING);
        return SharedValue.in(
                zone,
                symbols,
                call,
                shared -> new Expression.Case(
                        List.of(new Operate(Operation.IS_NOT_NULL, shared)),
                        List.of(from(constructor, new Literal("epochMillis"), now, new Literal("timezone"), shared)),
                        Expression.NULL));
    }

    private Expression from(String constructor, Expression... fields) {
        Expression dateTime = symbols.placed(new Expression.Call("datetime", new Operate(Operation.MAP, fields)), call);
        return constructor.equals("datetime")
                ? dateTime
                : symbols.placed(new Expression.Call(constructor, dateTime), call);
    }

    private static boolean isOnlyZone(Expression argument) {
        return argument instanceof Operate map
                && map.operation() == Operation.MAP
                && map.operands().size() == 2
                && map.operands().get(0) instanceof Literal key
                && key.value() instanceof String text
                && text.equalsIgnoreCase("timezone");
    }
}
