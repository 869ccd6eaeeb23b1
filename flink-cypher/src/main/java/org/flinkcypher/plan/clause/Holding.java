package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.ValueText;

/** Plans {@code HELD FOR} as a semi-join of the rows with those of their keys that have been there long enough. */
final class Holding {
    /** Far from overflow, and beyond any real time. */
    private static final double LONGEST = 1e18;

    private Holding() {}

    static Rows plan(Rows input, Clause.HeldFor held) {
        if (!input.target().continuous()) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "HELD FOR needs a continuous query, which sees the graph change. Here, compare a property with datetime()",
                    held.position());
        }
        long millis = millis(held);
        if (millis == 0) {
            return input;
        }
        // An entity's properties may change while it stays, and 1 and 1.0 are one group.
        Rows rows = input;
        List<Variable> keys = new ArrayList<>(input.nesting().keys());
        for (Variable key : held.keys()) {
            Rows.Named named = rows.name(
                    input.catalog().isId(key) ? new Read(key) : new Operate(Operation.CANONICAL, new Read(key)), "");
            rows = named.rows();
            keys.add(named.variable());
        }
        if (keys.isEmpty()) {
            Rows.Named constant = rows.name(Expression.TRUE, "");
            rows = constant.rows();
            keys.add(constant.variable());
        }
        keys = keys.stream().distinct().toList();
        Plan ripe = rows.plan()
                .distinct(keys, List.of())
                .held(new Node.HeldFor(keys, millis, input.target().every()));
        return rows.with(
                new Joining(Node.Role.JOIN, "held").on(keys, keys, false).of(rows.plan(), ripe));
    }

    private static long millis(Clause.HeldFor held) {
        Object value = Constant.valueOf("The duration of HELD FOR", held.duration(), held.position());
        if (value instanceof DurationValue duration && duration.months() == 0) {
            double millis =
                    Math.ceil(((double) duration.days() * DurationValue.SECONDS_PER_DAY + duration.seconds()) * 1000
                            + duration.nanos() / 1e6);
            if (millis >= 0) {
                return (long) Math.min(millis, LONGEST);
            }
        }
        throw new QueryException(
                ErrorCode.INVALID_ARGUMENT,
                "HELD FOR takes a duration that has no months and is not negative, but got " + ValueText.brief(value),
                held.position());
    }
}
