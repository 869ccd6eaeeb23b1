package org.flinkcypher.plan.clause;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.function.ValueTypes;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/**
 * A value that only rises, or only falls, as the clock runs.
 *
 * @param guards what that needs of the operands, whose types are known only for each row
 * @param wobbles whether it holds only within each day, and from each day to the next at one time of day. A month before
 *     29 March at 01:00 lies before a month before 28 March at 23:00
 */
record ClockTrend(Kind kind, List<Expression> guards, boolean wobbles) {
    enum Kind {
        /** The clock itself, in epoch milliseconds. */
        CLOCK,
        NUMBER,
        DATE,
        /** A date-time, zoned or local, whose days begin when those of UTC do. */
        UTC_TIME,
        /** One in UTC that has been moved. */
        MOVED_TIME,
        /** One in another zone. */
        ZONED_TIME,
        /** Durations that have only that part. */
        MONTHS,
        DAYS,
        SECONDS,
        /** What {@code duration.between} gives: its days and seconds start again from zero. */
        SPAN;

        boolean isDateTime() {
            return this == UTC_TIME || this == MOVED_TIME || this == ZONED_TIME;
        }

        /** Whether {@code <} follows the trend. */
        boolean isOrdered() {
            return this == CLOCK || this == NUMBER || this == DATE || isDateTime();
        }
    }

    private static final Map<String, Kind> DIFFERENCES = Map.of(
            "duration.between",
            Kind.SPAN,
            "duration.inmonths",
            Kind.MONTHS,
            "duration.indays",
            Kind.DAYS,
            "duration.inseconds",
            Kind.SECONDS);

    /** Null where no trend is known. */
    static @Nullable ClockTrend of(Expression expression, Variable now) {
        if (expression.equals(new Read(now))) {
            return new ClockTrend(Kind.CLOCK, List.of(), false);
        }
        List<Expression> operands = Expressions.children(expression);
        List<Expression> running = operands.stream()
                .filter(operand -> Expressions.variables(operand).contains(now))
                .toList();
        if (running.size() != 1) {
            return null;
        }
        if (expression instanceof Expression.Call call
                && call.function().equals("datetime")
                && operands.get(0) instanceof Operate map
                && map.operation() == Operation.MAP) {
            return inZone(map.operands(), now);
        }
        ClockTrend trend = of(running.get(0), now);
        int place = operands.indexOf(running.get(0));
        if (trend == null) {
            return null;
        } else if (expression instanceof Property property) {
            return trend.follows(property.key().toLowerCase(Locale.ROOT)) ? trend.as(Kind.NUMBER) : null;
        } else if (expression instanceof Expression.Call call) {
            return trend.through(call, place);
        }
        return expression instanceof Operate operate ? trend.through(operate, place) : null;
    }

    private static @Nullable ClockTrend inZone(List<Expression> fields, Variable now) {
        boolean isClock = fields.size() == 4
                && fields.subList(0, 3)
                        .equals(List.of(new Literal("epochMillis"), new Read(now), new Literal("timezone")))
                && !Expressions.variables(fields.get(3)).contains(now);
        return isClock
                ? new ClockTrend(
                        Set.of(new Literal("UTC"), new Literal("Z")).contains(fields.get(3))
                                ? Kind.UTC_TIME
                                : Kind.ZONED_TIME,
                        List.of(),
                        false)
                : null;
    }

    private boolean follows(String component) {
        return switch (kind) {
            case DATE, UTC_TIME, MOVED_TIME, ZONED_TIME ->
                Set.of("year", "weekyear", "epochseconds", "epochmillis").contains(component);
            case MONTHS, SPAN -> Set.of("years", "quarters", "months").contains(component);
            case DAYS -> Set.of("weeks", "days").contains(component);
            case SECONDS ->
                Set.of("hours", "minutes", "seconds", "milliseconds").contains(component);
            case CLOCK, NUMBER -> false;
        };
    }

    private @Nullable ClockTrend through(Expression.Call call, int place) {
        List<Expression> arguments = call.arguments();
        boolean isDated = kind == Kind.DATE || kind.isDateTime();
        Kind difference = DIFFERENCES.get(call.function());
        if (difference != null) {
            return isDated
                    ? as(difference).needing(arguments.get(1 - place), "DATE", "LOCAL DATETIME", "ZONED DATETIME")
                    : null;
        }
        boolean truncates = call.function().endsWith(".truncate");
        if (place != (truncates ? 1 : 0) || arguments.size() != place + 1) {
            return null;
        }
        return switch (call.function()) {
            case "datetime.fromepochmillis" ->
                kind == Kind.CLOCK ? as(Kind.UTC_TIME) : kind == Kind.NUMBER ? as(Kind.MOVED_TIME) : null;
            case "date", "date.truncate" -> isDated ? as(Kind.DATE) : null;
            case "datetime", "datetime.truncate" -> kind == Kind.DATE ? as(Kind.MOVED_TIME) : isDated ? this : null;
            case "localdatetime", "localdatetime.truncate" ->
                kind == Kind.DATE ? as(Kind.MOVED_TIME) : isDated && kind != Kind.ZONED_TIME ? this : null;
            case "tointeger", "tofloat", "floor", "ceil", "round" -> isNumber() ? as(Kind.NUMBER) : null;
            default -> null;
        };
    }

    private @Nullable ClockTrend through(Operate operate, int place) {
        Operation operation = operate.operation();
        boolean adds = operation == Operation.ADD || operation == Operation.SUBTRACT;
        if (operation == Operation.NEGATE) {
            return isNumber() ? as(Kind.NUMBER) : null;
        } else if (!adds && operation != Operation.MULTIPLY && !(operation == Operation.DIVIDE && place == 0)) {
            return null;
        }
        Expression other = operate.operands().get(1 - place);
        if (isNumber()) {
            return as(Kind.NUMBER).needing(other, "INTEGER", "FLOAT", "DECIMAL");
        } else if (!adds || !kind.isOrdered()) {
            return null;
        }
        ClockTrend moved = needing(other, "DURATION");
        boolean hasNoMonths = other instanceof Literal literal
                && literal.value() instanceof DurationValue duration
                && duration.months() == 0;
        return switch (kind) {
            case UTC_TIME -> new ClockTrend(Kind.MOVED_TIME, moved.guards, !hasNoMonths);
            case MOVED_TIME -> moved.without(other, "months");
            case ZONED_TIME -> moved.without(other, "months").without(other, "days");
            default -> moved;
        };
    }

    private boolean isNumber() {
        return kind == Kind.CLOCK || kind == Kind.NUMBER;
    }

    private ClockTrend as(Kind other) {
        return new ClockTrend(other, guards, wobbles);
    }

    private ClockTrend needing(Expression operand, String... types) {
        return guarded(new Operate(
                Operation.HAS_TYPE,
                operand,
                new Literal(Lists.asList(ValueTypes.NULL, types).stream().toList())));
    }

    private ClockTrend without(Expression duration, String part) {
        return guarded(new Operate(Operation.EQUAL, new Property(duration, part), new Literal(0L)));
    }

    private ClockTrend guarded(Expression guard) {
        return new ClockTrend(
                kind, Stream.concat(guards.stream(), Stream.of(guard)).toList(), wobbles);
    }
}
