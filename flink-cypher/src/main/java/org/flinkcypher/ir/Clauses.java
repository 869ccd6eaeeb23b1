package org.flinkcypher.ir;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.ir.Expression.Read;

/** Walks clauses. */
public final class Clauses {
    private Clauses() {}

    /** The clauses' expressions, nested clauses included. A variable that is matched or passed on counts as read. */
    public static List<Expression> expressions(List<Clause> clauses) {
        List<Expression> found = new ArrayList<>();
        for (Clause clause : clauses) {
            if (clause instanceof Clause.Match match) {
                for (Pattern pattern : match.patterns()) {
                    pattern.nodes().forEach(node -> found.add(new Read(node.variable())));
                    pattern.hops().forEach(hop -> found.add(new Read(hop.variable())));
                }
                found.add(match.where());
            } else if (clause instanceof Clause.Unwind unwind) {
                found.add(unwind.list());
            } else if (clause instanceof Clause.Let let) {
                found.add(let.value());
            } else if (clause instanceof Clause.Filter filter) {
                found.add(filter.predicate());
            } else if (clause instanceof Clause.Aggregate aggregate) {
                found.addAll(reads(aggregate.keys()));
                aggregate.aggregations().forEach(aggregation -> found.addAll(aggregation.arguments()));
            } else if (clause instanceof Clause.OrderBy order) {
                order.items().forEach(item -> found.add(item.key()));
            } else if (clause instanceof Clause.Slice slice) {
                found.add(slice.skip());
                found.add(slice.limit());
            } else if (clause instanceof Clause.Call call) {
                found.addAll(expressions(call.body()));
                found.addAll(reads(call.results()));
            } else if (clause instanceof Clause.Union union) {
                for (Clause.Branch branch : union.branches()) {
                    found.addAll(expressions(branch.clauses()));
                    found.addAll(reads(branch.results()));
                }
            }
        }
        return found;
    }

    /** Every variable that the clauses read, match or pass on. */
    public static Set<Variable> variables(List<Clause> clauses) {
        Set<Variable> variables = new LinkedHashSet<>();
        expressions(clauses).forEach(expression -> variables.addAll(Expressions.variables(expression)));
        return variables;
    }

    private static List<Expression> reads(List<Variable> variables) {
        return variables.stream().<Expression>map(Read::new).toList();
    }
}
