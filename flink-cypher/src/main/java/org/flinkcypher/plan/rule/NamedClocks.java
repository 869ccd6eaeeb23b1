package org.flinkcypher.plan.rule;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;

/**
 * Puts a named reading of the running clock where it is used, since a comparison with the clock wakes far fewer rows than its value.
 *
 * <pre>
 * Before: WITH datetime() AS now MATCH (o) WHERE o.due &lt; now
 * After:  MATCH (o) WHERE o.due &lt; datetime()
 * </pre>
 *
 * A name that the rows still need, such as a column, keeps its {@code Let}.
 */
final class NamedClocks {
    /** Keeps a chain of names that each use the last one twice from doubling the query. */
    private static final int LARGEST_READING = 16;

    private static final Set<Operation> ARITHMETIC =
            Set.of(Operation.NOW, Operation.MAP, Operation.ADD, Operation.SUBTRACT);

    private NamedClocks() {}

    static Query inline(Query query) {
        Map<Variable, Expression> readings = new HashMap<>();
        List<Clause> clauses = new ArrayList<>();
        for (Clause original : query.clauses()) {
            Clause clause = readings.isEmpty() ? original : withReadings(original, readings);
            if (clause instanceof Clause.Let let && isReading(let.value())) {
                readings.put(let.variable(), let.value());
            }
            clauses.add(clause);
            if (original instanceof Clause.Aggregate before && clause instanceof Clause.Aggregate after) {
                before.keys().stream()
                        .filter(key -> !after.keys().contains(key))
                        .forEach(key -> clauses.add(new Clause.Let(key, Objects.requireNonNull(readings.get(key)))));
            }
        }
        Set<Variable> needed = new HashSet<>();
        query.columns().forEach(column -> needed.add(column.variable()));
        List<Clause> kept = new ArrayList<>();
        for (Clause clause : Lists.reverse(clauses)) {
            if (!(clause instanceof Clause.Let let && readings.containsKey(let.variable()))
                    || needed.remove(let.variable())) {
                kept.add(clause);
                needed.addAll(Clauses.variables(List.of(clause)));
            }
        }
        return query.withClauses(Lists.reverse(kept));
    }

    private static Clause withReadings(Clause clause, Map<Variable, Expression> readings) {
        Clause changed = Clauses.mapExpressions(
                        List.of(clause), expression -> Expressions.substitute(expression, readings))
                .get(0);
        if (changed instanceof Clause.Aggregate aggregate) {
            // The clock is the same in all rows, so it splits no group. Without any key, no rows would make one.
            List<Variable> keys = aggregate.keys().stream()
                    .filter(key -> !readings.containsKey(key))
                    .toList();
            return keys.isEmpty() ? aggregate : new Clause.Aggregate(keys, aggregate.aggregations());
        }
        return changed;
    }

    private static boolean isReading(Expression value) {
        List<Expression> parts = new ArrayList<>();
        Expressions.walk(value, parts::add);
        return parts.size() <= LARGEST_READING
                && parts.stream().anyMatch(GraphAccess::isClock)
                && parts.stream().allMatch(NamedClocks::isArithmetic);
    }

    private static boolean isArithmetic(Expression part) {
        if (part instanceof Expression.Operate operate) {
            return ARITHMETIC.contains(operate.operation());
        }
        return part instanceof Expression.Literal
                || part instanceof Expression.Property
                || (part instanceof Expression.Call && !Safety.isRandomCall(part));
    }
}
