package org.flinkcypher.plan.clause;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.DurationValue;

/**
 * Finds when an expression that reads the clock can change. It is a function of its largest parts that never return to an earlier
 * value, such as {@code date()} in {@code date().dayOfWeek}, and so stays as long as all these probes do.
 */
final class ClockProbes {
    private static final long DAY = 1000 * DurationValue.SECONDS_PER_DAY;

    private final Variable now;
    private final List<Expression> probes = new ArrayList<>();
    private final List<Expression> guards = new ArrayList<>();
    private Pace pace = Pace.FLIPS;

    /** How often a row can be woken, the least often first. */
    enum Pace {
        FLIPS("wakes a row when the comparison flips"),
        DAILY("evaluates every row again up to once a day"),
        CHANGES("evaluates a row again whenever its value can change, at most at every snapshot"),
        ALWAYS("evaluates every row again at every snapshot");

        final String cost;

        Pace(String cost) {
            this.cost = cost;
        }
    }

    ClockProbes(Expression expression, Variable now) {
        this.now = now;
        add(expression);
    }

    Pace pace() {
        return pace;
    }

    /** A row whose operands are not as a trend needs them is evaluated at every snapshot. */
    Expression probe() {
        return new Case(List.of(guard()), List.of(new Operate(Operation.LIST, probes)), new Read(now));
    }

    Expression flipsOnly() {
        return pace == Pace.FLIPS ? guard() : Expression.FALSE;
    }

    private Expression guard() {
        return new Operate(Operation.TRY, Expressions.and(guards), Expression.FALSE);
    }

    private void add(Expression expression) {
        List<Expression> running = Expressions.children(expression).stream()
                .filter(this::readsClock)
                .toList();
        ClockTrend trend = ClockTrend.of(expression, now);
        ClockTrend inner = running.size() == 1 ? ClockTrend.of(running.get(0), now) : null;
        if (trend != null && !(trend.wobbles() && !trend.kind().isOrdered())) {
            add(expression, trend, paceOf(expression));
        } else if (inner != null
                && inner.kind().isOrdered()
                && expression instanceof Operate e
                && e.operation().isComparison()) {
            add(
                    e.operation().isInequality()
                            ? e
                            : new Operate(
                                    Operation.LIST,
                                    new Operate(Operation.LESS, e.operands()),
                                    new Operate(Operation.GREATER, e.operands())),
                    inner,
                    Pace.FLIPS);
        } else if (!(inner != null
                && !inner.wobbles()
                && expression instanceof Property property
                && addComponent(property, inner))) {
            running.forEach(this::add);
        }
    }

    /** A component that starts again never returns if it is taken together with the larger ones. */
    private boolean addComponent(Property component, ClockTrend trend) {
        Expression whole = component.target();
        String key = component.key().toLowerCase(Locale.ROOT);
        Expression day = new Expression.Call("date", whole);
        if (trend.kind() == ClockTrend.Kind.SPAN
                && Set.of("days", "weeks", "daysofweek").contains(key)) {
            add(
                    new Operate(Operation.LIST, new Property(whole, "months"), new Property(whole, "days")),
                    trend,
                    Pace.DAILY);
        } else if (trend.kind() == ClockTrend.Kind.SPAN
                && Set.of("hours", "minutes").contains(key)) {
            add(
                    new Operate(Operation.LIST, new Property(whole, "months"), new Property(whole, "days"), component),
                    trend,
                    paceOf(component));
        } else if (trend.kind().isDateTime()
                && Set.of("month", "quarter", "week", "day", "dayofweek", "weekday", "ordinalday", "dayofquarter")
                        .contains(key)) {
            add(day, trend, Pace.DAILY);
        } else if (trend.kind().isDateTime() && Set.of("hour", "minute").contains(key)) {
            add(new Expression.Call("datetime.truncate", new Literal(key), whole), trend, Pace.CHANGES);
        } else {
            return false;
        }
        return true;
    }

    private void add(Expression probe, ClockTrend trend, Pace its) {
        probes.add(new Operate(Operation.TRY, trend.wobbles() ? steadied(probe) : probe, Expression.NULL));
        guards.addAll(trend.guards());
        pace = Comparators.max(pace, its);
    }

    /** On a day at whose two ends a probe is the same, it is so all day. On the few others it counts together with the day. */
    private Expression steadied(Expression probe) {
        Expression midnight = new Property(
                new Expression.Call(
                        "datetime.truncate",
                        new Literal("day"),
                        new Expression.Call("datetime.fromepochmillis", new Read(now))),
                "epochMillis");
        Expression first = Expressions.substitute(probe, Map.of(now, midnight));
        Expression last =
                Expressions.substitute(probe, Map.of(now, new Operate(Operation.ADD, midnight, new Literal(DAY - 1))));
        return new Case(
                List.of(new Operate(Operation.NOT_EQUAL, first, last)),
                List.of(new Operate(Operation.LIST, midnight, probe, Expression.NULL)),
                first);
    }

    /** For {@code explain}: the coarsest step that the clock passes through on its way to a value. */
    private Pace paceOf(Expression expression) {
        ClockTrend trend = ClockTrend.of(expression, now);
        if (trend != null
                && EnumSet.of(ClockTrend.Kind.DATE, ClockTrend.Kind.DAYS, ClockTrend.Kind.MONTHS)
                        .contains(trend.kind())) {
            return Pace.DAILY;
        }
        Pace own = expression instanceof Property property && property.key().matches("(?i)years?|months|quarters")
                ? Pace.DAILY
                : expression instanceof Property
                                || (expression instanceof Expression.Call call
                                        && call.function().endsWith("truncate"))
                                || (expression instanceof Operate e && e.operation() == Operation.DIVIDE)
                        ? Pace.CHANGES
                        : Pace.ALWAYS;
        return Expressions.children(expression).stream()
                .filter(this::readsClock)
                .map(this::paceOf)
                .reduce(own, Comparators::min);
    }

    private boolean readsClock(Expression expression) {
        return Expressions.variables(expression).contains(now);
    }
}
