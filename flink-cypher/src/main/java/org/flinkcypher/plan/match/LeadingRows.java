package org.flinkcypher.plan.match;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Ranking;
import org.flinkcypher.plan.rows.Rows;

/**
 * Before {@code ORDER BY ... LIMIT k}, keeps only the first k rows that a hop has at a node. Whatever else a later row of that
 * node is joined with, those k are joined with it too, and come before it. A hub so pairs or replays only a few rows.
 */
final class LeadingRows {
    private static final double MANY_ROWS = 500;
    private static final double RISK_OF_WHOLE_HUBS = 10;

    private LeadingRows() {}

    /** By how much a plan's cost counts more since all of a hub's rows meet several others. */
    static double risk(Matching matching, Part part) {
        if (matching.demand().ranking() == null || !matching.target().continuous()) {
            return 1;
        }
        return part.rows().plan().inputsFirst(matching.input().plan()::equals).stream()
                        .anyMatch(plan -> multipliesHub(plan, part.rows()))
                ? RISK_OF_WHOLE_HUBS
                : 1;
    }

    private static boolean multipliesHub(Plan plan, Rows rows) {
        if (!(plan.node() instanceof Node.Join join
                && join.byId()
                && join.leftKeys().size() == 1)) {
            return false;
        }
        Rows left = rows.with(plan.input());
        Rows right = rows.with(plan.inputs().get(1));
        Variable node = join.leftKeys().get(0);
        return multiplies(left, right, node) || multiplies(right, left, node);
    }

    /** The estimate of rows that have been cut shows no hubs, though there are still several at each. */
    private static boolean multiplies(Rows one, Rows hubs, Variable node) {
        return hubs.estimate().rowsAtHubs(node) > MANY_ROWS
                && (one.estimate().mayRepeat(node) || one.plan().node() instanceof Node.Top);
    }

    static Optional<Part> of(Matching matching, Part merged) {
        Ranking ranking = matching.demand().ranking();
        if (ranking == null) {
            return Optional.empty();
        }
        Part part = merged.unmerged();
        List<Variable> group = Witnesses.boundary(matching, part);
        return Witnesses.onlyRelationship(matching, part, group, ranking.count())
                .flatMap(id -> {
                    Set<Variable> own = Witnesses.ownElements(matching, part, id);
                    Predicate<Expression> readsOwn = value -> !Collections.disjoint(Expressions.variables(value), own);
                    List<Clause.SortItem> items = ranking.items().stream()
                            .filter(item -> readsOwn.test(item.key()))
                            .toList();
                    // A row that is dropped could have raised no error.
                    boolean applies = part.pending().stream()
                                    .allMatch(condition -> condition.keepsApart() || !readsOwn.test(condition.test()))
                            && Stream.concat(
                                            items.stream().map(Clause.SortItem::key),
                                            ranking.lets().stream().map(Clause.Let::value))
                                    .filter(readsOwn)
                                    .allMatch(value -> Safety.isSafe(value) && isKnown(matching, part, value));
                    return applies
                            ? Optional.of(part.with(leading(
                                    part.rows(), group, items, id, Witnesses.needed(part, id, ranking.count()))))
                            : Optional.empty();
                });
    }

    private static boolean isKnown(Matching matching, Part part, Expression value) {
        return EarlyTests.isMovable(value)
                && Expressions.variables(value).stream().allMatch(part::has)
                && matching.catalog().columnsRead(value).stream().allMatch(column -> matching.offers(part, column));
    }

    private static Rows leading(
            Rows input, List<Variable> group, List<Clause.SortItem> items, Variable id, long count) {
        Rows rows = input;
        Set<Node.SortKey> order = new LinkedHashSet<>();
        for (Clause.SortItem item : items) {
            Rows.Named key = item.key() instanceof Read read
                    ? new Rows.Named(rows, read.variable())
                    : Entities.lower(rows, item.key()).named("");
            rows = key.rows();
            order.add(new Node.SortKey(key.variable(), item.descending()));
        }
        order.add(new Node.SortKey(id, false));
        return rows.with(rows.plan().top(new Node.Top(group, List.copyOf(order), 0, count)));
    }
}
