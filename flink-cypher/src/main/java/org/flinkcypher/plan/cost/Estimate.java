package org.flinkcypher.plan.cost;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.flinkcypher.ir.Variable;

/** About how many rows a plan has, and how many of them come or go while all the graph's relationships are replaced once. */
public final class Estimate {
    /** A job runs for far longer than it loads. */
    private static final double TURNOVERS = 3;

    /** A property with so many values for each node is taken to be a key or a name. */
    private static final double IDENTIFYING = 0.5;

    private static final double VALUES_OF_A_FLAG = 2;
    private static final double MOST = 1e30;
    private final double rows;
    private final double changes;
    private final Map<Variable, Spread> spreads;

    Estimate(double rows, double changes, Map<Variable, Spread> spreads) {
        this.rows = Math.min(rows, MOST);
        this.changes = Math.min(changes, MOST);
        this.spreads = spreads;
    }

    public double rows() {
        return rows;
    }

    public double changes() {
        return changes;
    }

    /** About how many rows have each value of a variable that some row has. */
    public double rowsForEach(Variable variable) {
        return Math.max(1, rows / spread(variable).present());
    }

    /** About how many rows share the value of a row taken at random, which is likelier to be a hub's. */
    public double rowsAtHubs(Variable variable) {
        return rowsForEach(variable) * spread(variable).skew();
    }

    /** False where each value of a variable is expected in one row at most. */
    public boolean mayRepeat(Variable variable) {
        return spread(variable).skew() > 1 || rows > spread(variable).present();
    }

    /** Whether a property nearly tells its nodes apart. */
    public boolean identifies(Variable property) {
        Variable owner = spread(property).owner();
        return owner != null
                && spread(property).domain() >= IDENTIFYING * spread(owner).domain();
    }

    /** Whether a property is neither that nor a flag. */
    public boolean mayChangeOften(Variable property) {
        return spread(property).owner() != null
                && spread(property).domain() > VALUES_OF_A_FLAG
                && !identifies(property);
    }

    /** The properties that were tested for a rare kind, such as merchants, whose nodes may well be hubs. */
    public Set<Variable> rareKinds() {
        return Maps.filterValues(spreads, spread -> spread.isOfRareKind() && spread.owner() != null)
                .keySet();
    }

    /** All the rows that ever pass. */
    double traffic() {
        return rows + TURNOVERS * changes;
    }

    Map<Variable, Spread> spreads() {
        return spreads;
    }

    Spread spread(Variable variable) {
        Spread known = spreads.get(variable);
        return known == null ? Spread.even(Math.sqrt(Math.max(1, rows))) : known;
    }

    Estimate times(double factor) {
        return new Estimate(rows * factor, changes * factor, spreads);
    }

    /** The rows that are left once those that agree in these variables are one. */
    Estimate merged(Collection<Variable> kept) {
        return merged(kept, unused -> rows);
    }

    /** @param mostValues bounds the variables of which nothing else is known */
    Estimate merged(Collection<Variable> kept, ToDoubleFunction<Variable> mostValues) {
        Function<Variable, Spread> bounded = variable -> spreads.containsKey(variable)
                ? spread(variable)
                : spread(variable).atMost(Math.max(1, mostValues.applyAsDouble(variable)));
        double combinations = 1;
        for (Variable variable : kept) {
            Spread spread = bounded.apply(variable);
            combinations *= spread.owner() != null && kept.contains(spread.owner())
                    ? 1
                    : Math.max(1, Math.min(rows, spread.present()));
        }
        combinations = Math.min(combinations, MOST);
        double merged = combinations * -Math.expm1(-rows / combinations);
        Map<Variable, Spread> after = new HashMap<>(spreads);
        for (Variable variable : kept) {
            Spread spread = bounded.apply(variable);
            double skew = Math.max(1, Math.min(spread.skew(), combinations / Math.max(1, merged)));
            // A hub's changes in one snapshot merge too.
            after.put(
                    variable,
                    spread.skewed(skew, Math.min(spread.changeSkew(), Math.max(skew, Math.sqrt(spread.changeSkew())))));
        }
        return new Estimate(merged, changes, after);
    }
}
