package org.flinkcypher.ir;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;

/**
 * Reads what a route's variables have matched from its path, and from the counts of its legs' repetitions.
 *
 * @param indexes makes the variables of loops
 */
public record RouteParts(Clause.Traversal traversal, Supplier<Variable> indexes) {
    /** The stops, the hops of single legs, and the lists of repeated ones. */
    public Map<Variable, Expression> values() {
        GeneralPath route = traversal.route();
        Map<Variable, Expression> values = new LinkedHashMap<>();
        for (int stop = 0; stop < route.stops().size(); stop++) {
            values.put(route.stops().get(stop), at("nodes", offset(stop)));
        }
        for (int number = 0; number < route.legs().size(); number++) {
            GeneralPath.Leg leg = route.legs().get(number);
            if (leg.times() == null) {
                values.put(leg.hops().get(0).variable(), at("relationships", offset(number)));
                continue;
            }
            Variable index = indexes.get();
            Map<Variable, Expression> once = inRepetition(number, index);
            for (int i = 0; i < leg.lists().size(); i++) {
                values.put(
                        leg.lists().get(i),
                        new Comprehension(
                                index,
                                repetitions(number),
                                Expression.TRUE,
                                Objects.requireNonNull(once.get(leg.elements().get(i)))));
            }
        }
        return values;
    }

    /** A condition that holds if one on a leg's elements does in each repetition. */
    public Expression inEachRepetition(int leg, Function<Map<Variable, Expression>, Expression> condition) {
        Variable index = indexes.get();
        return new Quantified(Quantifier.ALL, index, repetitions(leg), condition.apply(inRepetition(leg, index)));
    }

    private Map<Variable, Expression> inRepetition(int number, Variable index) {
        GeneralPath.Leg leg = traversal.route().legs().get(number);
        Expression first = plus(offset(number), times(new Read(index), leg));
        Map<Variable, Expression> values = new HashMap<>();
        for (int i = 0; i < leg.nodes().size(); i++) {
            Expression place = plus(first, new Literal((long) i));
            values.put(leg.nodes().get(i), at("nodes", place));
            if (i < leg.hops().size()) {
                values.put(leg.hops().get(i).variable(), at("relationships", place));
            }
        }
        return values;
    }

    private Expression repetitions(int leg) {
        return new Expression.Call("range", new Literal(0L), plus(count(leg), new Literal(-1L)));
    }

    /** How many relationships come before a stop. */
    private Expression offset(int stop) {
        Expression sum = new Literal(0L);
        for (int leg = 0; leg < stop; leg++) {
            sum = plus(sum, times(count(leg), traversal.route().legs().get(leg)));
        }
        return sum;
    }

    private Expression count(int leg) {
        return new Operate(Operation.INDEX, new Read(traversal.counts()), new Literal((long) leg));
    }

    private Expression at(String function, Expression index) {
        return new Operate(Operation.INDEX, new Expression.Call(function, new Read(traversal.path())), index);
    }

    private static Expression times(Expression repetitions, GeneralPath.Leg leg) {
        return new Operate(
                Operation.MULTIPLY, repetitions, new Literal((long) leg.hops().size()));
    }

    private static Expression plus(Expression left, Expression right) {
        return new Operate(Operation.ADD, left, right);
    }
}
