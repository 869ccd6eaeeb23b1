package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.jspecify.annotations.Nullable;

/**
 * Where a list made by {@code collect} came from. One new item replays every row that carries the list, so rows are
 * told apart by the list's group, and {@code IN} becomes a semi-join with the rows that were collected.
 *
 * @param keys the group, all of them ids
 * @param item in {@code rows}, the id of a node or else the value that was collected
 */
record CollectedList(Plan rows, List<Variable> keys, Variable item, boolean ofNodes) {

    /** Records the lists that an aggregate is about to make of the frame's rows, and gives their variables. */
    static List<Variable> note(
            Frame frame, Clause.Aggregate clause, List<Node.Aggregation> lowered, List<Variable> keys) {
        List<Variable> lists = new ArrayList<>();
        for (int i = 0; i < lowered.size() && clause.keys().stream().allMatch(frame.catalog::isId); i++) {
            Clause.Aggregation call = clause.aggregations().get(i);
            if (call.function() == AggregateFunction.COLLECT) {
                Variable node = nodeId(frame, call.arguments().get(0));
                Variable item = node != null ? node : lowered.get(i).arguments().get(0);
                frame.catalog.noteCollected(call.result(), new CollectedList(frame.plan, keys, item, node != null));
                lists.add(call.result());
            }
        }
        return lists;
    }

    /** The origin of a list, if the frame's rows still have its group. */
    static Optional<CollectedList> of(Frame frame, Variable list) {
        return frame.catalog
                .collected(list)
                .filter(found ->
                        frame.nonNull.contains(list) && found.keys.stream().allMatch(frame::has));
    }

    /** Plans a conjunct {@code x IN list}, or its negation where that cannot be null. Gives any other back as it is. */
    static Expression asSemiJoin(Frame frame, Expression conjunct) {
        boolean negated = conjunct instanceof Operate not && not.operation() == Operation.NOT;
        Expression test = negated ? Expressions.children(conjunct).get(0) : conjunct;
        if (!(frame.target().fast()
                && test instanceof Operate in
                && in.operation() == Operation.IN
                && in.operands().get(1) instanceof Read list
                && Conditions.isMovable(in))) {
            return conjunct;
        }
        Expression value = in.operands().get(0);
        Variable node = nodeId(frame, value);
        return of(frame, list.variable())
                .filter(found -> found.ofNodes ? node != null && frame.nonNull.contains(node) : !negated)
                .map(found -> found.contains(frame, value, list.variable()))
                .map(contains -> negated ? new Operate(Operation.NOT, contains) : contains)
                .orElse(conjunct);
    }

    private Expression contains(Frame frame, Expression value, Variable list) {
        Frame items = new Frame(frame.catalog, rows);
        Variable held = ofNodes ? item : items.column(new Operate(Operation.JOIN_KEY, new Read(item)), "");
        items.requireNonNull(held);
        Variable sought = Lowering.identity(frame, ofNodes ? value : new Operate(Operation.JOIN_KEY, value));
        Variable found = frame.catalog.fresh("found", Type.BOOLEAN);
        frame.join(
                new Joining(Node.Role.JOIN, "in " + ExpressionText.of(list))
                        .on(withKeys(sought), withKeys(held), ofNodes)
                        .exists(found),
                items);
        return new Read(found);
    }

    private List<Variable> withKeys(Variable first) {
        return Stream.concat(Stream.of(first), keys.stream()).toList();
    }

    private static @Nullable Variable nodeId(Frame frame, Expression expression) {
        return expression instanceof Read read
                        && read.variable().type().kind() == Type.Kind.NODE
                        && frame.catalog.isId(read.variable())
                ? read.variable()
                : null;
    }
}
