package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.UnequalValues;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/**
 * Where all that is asked of a walk's starts is that a property differs from a later node's, as in {@code a.id <> b.id}, lets one of
 * them stand for all that have its value. Two such origins for each end then do for all, as they do under {@code a <> b}.
 */
final class Representatives {
    private final DirectedHop walk;
    private final UnequalValues test;
    private final Variable origin;

    private Representatives(DirectedHop walk, UnequalValues test) {
        this.walk = walk;
        this.test = test;
        origin = UnequalValues.owner(test.one());
    }

    /** @param planner gives the cheapest way to follow a walk */
    static Optional<Part> plan(DirectedHop walk, Function<DirectedHop, Part> planner) {
        if (!walk.matching().target().fast()
                || !walk.use().acceptsWalks()
                || walk.hop().isShortest()) {
            return Optional.empty();
        }
        return walk.from().pending().stream()
                .flatMap(condition -> UnequalValues.of(condition.test()).stream()
                        .flatMap(test -> Stream.of(test, test.turned()))
                        .filter(test -> !walk.from().has(UnequalValues.owner(test.other()))
                                && walk.matching().offers(walk.from(), columnOf(walk, test.one()))
                                && walk.readsOnlyOrigin(
                                        UnequalValues.owner(test.one()), withImplied(walk, condition, test))))
                .findFirst()
                .map(test -> new Representatives(walk, test).plan(planner));
    }

    /** The condition, and any {@code a <> b} that follows from it. */
    private static List<Condition> withImplied(DirectedHop walk, Condition condition, UnequalValues test) {
        return walk.from().pending().stream()
                .filter(other -> other.equals(condition)
                        || (test.partsNodes()
                                && other.tellsTwoApart()
                                && other.variables().equals(condition.variables())))
                .toList();
    }

    private static Variable columnOf(DirectedHop walk, Expression.Property value) {
        return walk.matching().catalog().columnsRead(value).iterator().next();
    }

    private Part plan(Function<DirectedHop, Part> planner) {
        Lowered value = Entities.lower(walk.from().rows(), test.one());
        Rows starts = value.rows().filter(new Operate(Operation.IS_NOT_NULL, value.value()));
        if (UnequalValues.isSimple(walk.matching().graph().typeOf(test.one()))) {
            return represented(starts, value.value(), planner);
        }
        Expression isSimple = UnequalValues.isSimple(value.value());
        Rows others = starts.with(starts.plan().filter(new Operate(Operation.NOT, isSimple), 0));
        return Part.union(List.of(
                represented(starts.with(starts.plan().filter(isSimple, 1)), value.value(), planner),
                planner.apply(walk.startingAt(walk.from().map(unused -> others.plan())))));
    }

    private Part represented(Rows starts, Expression value, Function<DirectedHop, Part> planner) {
        Catalog catalog = starts.catalog();
        Rows.Named key = starts.name(new Operate(Operation.JOIN_KEY, value), "value");
        List<Variable> keys = List.of(key.variable());
        Variable first = catalog.fresh("first", Type.NODE);
        Plan firsts = key.rows()
                .plan()
                .aggregate(new Node.Aggregate(
                        keys,
                        List.of(),
                        List.of(new Node.Aggregation(
                                first, AggregateFunction.MIN, false, List.of(origin), List.of()))));
        Plan rows = new Joining(
                        Node.Role.APPLY, "the first with its " + test.one().key())
                .on(keys, keys, false)
                .of(key.rows().plan(), firsts);
        boolean partsEnds = test.partsNodes()
                && origin.equals(walk.near())
                && UnequalValues.owner(test.other()).equals(walk.far());
        return planner.apply(walk.startingAt(walk.from().map(unused -> rows))
                        .representedBy(new DirectedHop.Representative(first, partsEnds)))
                .map(ends -> ends.keeping(Sets.filter(
                                ends.outputs(),
                                variable -> !catalog.owner(variable).equals(origin)))
                        .let(origin, new Read(first)));
    }
}
