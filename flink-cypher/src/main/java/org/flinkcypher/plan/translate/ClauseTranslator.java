package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** Translates clauses one after another, each extending the frame. */
final class ClauseTranslator {
    private ClauseTranslator() {}

    static void translate(Frame frame, List<Clause> clauses, Demand last) {
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            List<Clause> rest = clauses.subList(i + 1, clauses.size());
            boolean startsProjection =
                    clause instanceof Clause.Let && (i == 0 || !(clauses.get(i - 1) instanceof Clause.Let));
            Optional<LateProjection> late =
                    startsProjection ? LateProjection.of(frame, clauses.subList(i, clauses.size())) : Optional.empty();
            if (late.isPresent()) {
                late.get().plan(frame);
                i += late.get().clauseCount() - 1;
            } else if (clause instanceof Clause.Let let) {
                Lowering.let(frame, let.variable(), let.value());
            } else if (clause instanceof Clause.Filter filter) {
                Lowering.filter(frame, Expressions.conjuncts(filter.predicate()));
            } else if (clause instanceof Clause.Unwind unwind) {
                unwind(frame, unwind.list(), unwind.item());
            } else if (clause instanceof Clause.Aggregate aggregate) {
                Aggregates.translate(frame, aggregate);
            } else if (clause instanceof Clause.OrderBy order) {
                orderBy(frame, order);
            } else if (clause instanceof Clause.Slice slice) {
                slice(frame, slice, last.before(rest));
            } else if (clause instanceof Clause.Match match) {
                match(frame, match, last.before(rest));
            } else if (clause instanceof Clause.Call call) {
                call(frame, call, last.before(rest));
            } else {
                union(frame, (Clause.Union) clause, last.before(rest));
            }
        }
    }

    static void unwind(Frame frame, Expression list, Variable item) {
        Catalog catalog = frame.catalog;
        Variable value = Lowering.column(frame, list);
        List<Node.SortKey> order = new ArrayList<>();
        if (!frame.singleRow) {
            // Keeps each list's items together without giving every item a copy of the list.
            order.add(new Node.SortKey(frame.column(new Operate(Operation.FINGERPRINT, new Read(value)), ""), false));
        }
        Variable position = catalog.fresh("position", Type.INTEGER);
        order.add(new Node.SortKey(position, false));
        Variable unwound = catalog.isId(item) ? catalog.fresh("", Type.ANY) : item;
        frame.plan = frame.plan.unwind(value, unwound, position);
        if (catalog.isId(item)) {
            Lowering.let(frame, item, new Read(unwound));
        }
        frame.thenOrderBy(order);
        frame.singleRow = false;
    }

    private static void orderBy(Frame frame, Clause.OrderBy clause) {
        List<Node.SortKey> order = new ArrayList<>();
        for (Clause.SortItem item : clause.items()) {
            order.add(new Node.SortKey(Lowering.identity(frame, item.key()), item.descending()));
        }
        if (!frame.looselyOrdered) {
            order.addAll(frame.order);
        }
        frame.order = order;
        frame.looselyOrdered = false;
    }

    /** Ties go by the variables that are read later, which are the same in every plan of the query. */
    private static void slice(Frame frame, Clause.Slice slice, Demand demand) {
        long skip = count("SKIP", slice.skip(), slice.position());
        long limit = count("LIMIT", slice.limit(), slice.position());
        Set<Node.SortKey> order = new LinkedHashSet<>(frame.order);
        demand.read().stream()
                .filter(frame::has)
                .sorted(Comparator.comparingInt(Variable::id))
                .forEach(variable -> order.add(new Node.SortKey(variable, false)));
        frame.plan = frame.plan.top(new Node.Top(frame.keys, List.copyOf(order), skip, limit));
        frame.singleRow |= limit <= 1;
        frame.anchored |= frame.keys.isEmpty() && limit < Long.MAX_VALUE;
    }

    private static long count(String clause, Expression expression, Position position) {
        if (!Expressions.variables(expression).isEmpty() || GraphAccess.occursIn(expression)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    clause + " must be the same for all rows, bindings and snapshots",
                    position);
        }
        Object value;
        try {
            value = RowExpression.compile(expression, List.of()).evaluate();
        } catch (EvaluationException e) {
            throw new QueryException(e.code(), clause + ": " + e.getMessage(), position);
        }
        if (value instanceof Long count && count >= 0) {
            return count;
        }
        throw new QueryException(
                ErrorCode.INVALID_ARGUMENT,
                clause + " takes an integer that is not negative, but got " + value,
                position);
    }

    private static void match(Frame frame, Clause.Match match, Demand demand) {
        if (!match.optional()) {
            Matches.translate(frame, match, demand);
        } else if (!(frame.target().fast() && OptionalHops.plan(frame, match))) {
            Correlation correlation = new Correlation(frame, Clauses.variables(List.of(match)));
            Matches.translate(correlation.inner(), match, demand);
            List<Variable> matched = match.patterns().stream()
                    .flatMap(pattern -> pattern.variables().stream())
                    .toList();
            correlation.joinRows("optional", true, matched);
        }
    }

    private static void call(Frame frame, Clause.Call call, Demand demand) {
        Correlation correlation = new Correlation(frame, Clauses.variables(List.of(call)));
        translate(correlation.inner(), call.body(), new Demand(demand.use(), Set.copyOf(call.results())));
        correlation.joinRows(call.optional() ? "optional call" : "call", call.optional(), call.results());
    }

    private static void union(Frame frame, Clause.Union union, Demand demand) {
        List<Frame> branches = new ArrayList<>();
        List<Variable> outputs = new ArrayList<>(frame.outerVariables());
        for (Clause.Branch branch : union.branches()) {
            Frame rows = frame.fork();
            translate(rows, branch.clauses(), new Demand(demand.use(), Set.copyOf(branch.results())));
            for (int i = 0; i < union.results().size(); i++) {
                Lowering.let(
                        rows, union.results().get(i), new Read(branch.results().get(i)));
            }
            branches.add(rows);
        }
        boolean ordered = branches.stream().allMatch(rows -> rows.singleRow)
                || branches.stream().anyMatch(rows -> !rows.order.isEmpty() && !rows.looselyOrdered);
        frame.order = ordered ? oneAfterAnother(frame.catalog, branches) : List.of();
        frame.order.forEach(key -> outputs.add(key.variable()));
        outputs.addAll(union.results());
        frame.plan = Plan.union(branches.stream().map(rows -> rows.plan).toList(), outputs);
        frame.looselyOrdered = false;
        frame.singleRow = false;
        frame.anchored = branches.stream().allMatch(rows -> rows.anchored);
    }

    /** Gives all branches the same sort keys: the branch's number, then each one's own keys, which are null in the others. */
    private static List<Node.SortKey> oneAfterAnother(Catalog catalog, List<Frame> branches) {
        Variable number = catalog.fresh("branch", Type.INTEGER);
        List<Node.SortKey> order = new ArrayList<>(List.of(new Node.SortKey(number, false)));
        List<Map<Variable, Expression>> values = new ArrayList<>();
        for (Frame branch : branches) {
            Map<Variable, Expression> own = new LinkedHashMap<>(Map.of(number, new Literal((long) values.size())));
            for (Node.SortKey key : branch.order) {
                Variable copy = catalog.fresh("", Type.ANY);
                own.put(copy, new Read(key.variable()));
                order.add(new Node.SortKey(copy, key.descending()));
            }
            values.add(own);
        }
        for (int i = 0; i < branches.size(); i++) {
            Map<Variable, Expression> own = values.get(i);
            order.forEach(key -> own.putIfAbsent(key.variable(), Expression.NULL));
            branches.get(i).plan = branches.get(i).plan.project(own);
        }
        return order;
    }
}
