package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Containers;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.Ordering;

/**
 * Answers a query on one snapshot, clause by clause as it is written, with nested loops over whole lists of rows. It
 * shares only the functions of values with the engine.
 */
public final class NaiveEvaluator {
    private final NaiveExpressions expressions;
    private final NaiveMatcher matcher;
    private final Effort effort;
    private final NaiveProcedures procedures;
    private final NaiveRoutes routes;

    private NaiveEvaluator(TestGraph graph, Map<String, Object> parameters, long now, Effort effort) {
        this.effort = effort;
        expressions = new NaiveExpressions(this, graph.nodes(), parameters, now);
        matcher = new NaiveMatcher(graph, expressions, effort);
        procedures = new NaiveProcedures(graph, expressions);
        routes = new NaiveRoutes(graph, matcher, expressions, effort);
    }

    /** @throws EvaluationException if any row that the query passes through fails */
    public static List<List<Object>> answer(
            Query query, TestGraph graph, Map<String, Object> parameters, long now, Effort effort) {
        List<Variable> columns =
                query.columns().stream().map(Query.Column::variable).toList();
        return new NaiveEvaluator(graph, parameters, now, effort)
                .run(query.clauses(), Assignment.EMPTY).stream()
                        .map(row -> row.values(columns))
                        .toList();
    }

    List<Assignment> run(List<Clause> clauses, Assignment outer) {
        return run(clauses, List.of(outer), outer);
    }

    private List<Assignment> run(List<Clause> clauses, List<Assignment> input, Assignment outer) {
        List<Assignment> rows = input;
        for (Clause clause : clauses) {
            if (clause instanceof Clause.Aggregate aggregate) {
                rows = aggregate(aggregate, rows, outer);
            } else if (clause instanceof Clause.Union union) {
                List<Assignment> before = rows;
                rows = union.branches().stream()
                        .flatMap(branch -> run(branch.clauses(), before, outer).stream()
                                .map(inner -> outer.with(union.results(), inner.values(branch.results()))))
                        .toList();
            } else if (clause instanceof Clause.OrderBy order) {
                rows = sort(order, rows);
            } else if (clause instanceof Clause.Slice slice) {
                long skip = (Long) expressions.evaluate(slice.skip(), outer);
                long limit = (Long) expressions.evaluate(slice.limit(), outer);
                rows = rows.stream().skip(skip).limit(limit).toList();
            } else {
                List<Assignment> next = new ArrayList<>();
                rows.forEach(row -> next.addAll(extend(clause, row)));
                rows = next;
            }
        }
        return rows;
    }

    private List<Assignment> extend(Clause clause, Assignment row) {
        List<Assignment> rows = new ArrayList<>();
        if (clause instanceof Clause.Match match) {
            rows.addAll(matcher.match(match, row));
        } else if (clause instanceof Clause.Components components) {
            rows.addAll(procedures.components(components, row));
        } else if (clause instanceof Clause.CheapestPath cheapest) {
            rows.addAll(procedures.cheapestPath(cheapest, row));
        } else if (clause instanceof Clause.Unwind unwind) {
            Object list = expressions.evaluate(unwind.list(), row);
            if (list != null) {
                Containers.items(list).forEach(item -> rows.add(row.with(unwind.item(), item)));
            }
        } else if (clause instanceof Clause.Let let) {
            rows.add(row.with(let.variable(), expressions.evaluate(let.value(), row)));
        } else if (clause instanceof Clause.Filter filter) {
            if (expressions.holds(filter.predicate(), row)) {
                rows.add(row);
            }
        } else if (clause instanceof Clause.Call call) {
            run(call.body(), row).forEach(inner -> rows.add(row.with(call.results(), inner.values(call.results()))));
            if (rows.isEmpty() && call.optional()) {
                rows.add(row.with(
                        call.results(), Collections.nCopies(call.results().size(), null)));
            }
        } else {
            rows.addAll(routes.traverse((Clause.Traversal) clause, row));
        }
        effort.spend(1 + rows.size());
        return rows;
    }

    private List<Assignment> aggregate(Clause.Aggregate aggregate, List<Assignment> rows, Assignment outer) {
        Map<List<Object>, List<Object>> firstOfEquals = new TreeMap<>(Ordering.ORDER);
        Map<List<Object>, List<Assignment>> groups = new LinkedHashMap<>();
        if (aggregate.keys().isEmpty()) {
            groups.put(List.of(), new ArrayList<>());
        }
        for (Assignment row : rows) {
            List<Object> key = firstOfEquals.computeIfAbsent(row.values(aggregate.keys()), first -> first);
            effort.mergedEquivalents |= !key.equals(row.values(aggregate.keys()));
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
        }
        List<Assignment> results = new ArrayList<>();
        groups.forEach((key, members) -> {
            Assignment result = outer.with(aggregate.keys(), key);
            for (Clause.Aggregation aggregation : aggregate.aggregations()) {
                List<List<Object>> arguments = members.stream()
                        .map(member -> expressions.evaluateAll(aggregation.arguments(), member))
                        .toList();
                Set<List<Object>> apart = new TreeSet<>(Ordering.ORDER);
                apart.addAll(arguments);
                effort.mergedEquivalents |= apart.size() < new HashSet<>(arguments).size();
                result = result.with(aggregation.result(), NaiveAggregates.apply(aggregation, arguments));
            }
            results.add(result);
        });
        return results;
    }

    private List<Assignment> sort(Clause.OrderBy order, List<Assignment> rows) {
        record Keyed(List<Object> keys, Assignment row) {}
        Comparator<Keyed> comparator = Comparator.comparing(keyed -> keyed.keys.size());
        for (int i = 0; i < order.items().size(); i++) {
            int index = i;
            Comparator<Keyed> next = Comparator.comparing(keyed -> keyed.keys.get(index), Ordering.ORDER);
            comparator = comparator.thenComparing(order.items().get(i).descending() ? next.reversed() : next);
        }
        var keys = order.items().stream().map(Clause.SortItem::key).toList();
        return rows.stream()
                .map(row -> new Keyed(expressions.evaluateAll(keys, row), row))
                .sorted(comparator)
                .map(Keyed::row)
                .toList();
    }
}
