package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;

/**
 * Drops the choice of a shortest path where only the least of their lengths is wanted, so that all starts can be one search.
 *
 * <pre>
 * Before: MATCH p = shortestPath((a)-[*]-&gt;(f)) WITH a, min(length(p)) AS nearest
 * After:  MATCH p = (a)-[*]-&gt;(f) WHERE a &lt;&gt; f WITH a, min(length(p)) AS nearest
 * </pre>
 */
final class ShortestAmongAll implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.hops().size() == 1
                && Rule.at(clauses, index + 1 + lets.size()) instanceof Clause.Aggregate aggregate
                && Rule.ignoresCopiesAfter(match, lets, aggregate))) {
            return Optional.empty();
        }
        Pattern shortest = match.patterns().stream()
                .filter(pattern -> !pattern.hops().isEmpty())
                .findAny()
                .orElseThrow();
        Pattern.Hop hop = shortest.hops().get(0);
        Variable path = shortest.path();
        Pattern.Length length = hop.length();
        if (shortest.selector() == Pattern.Selector.ALL || path == null || length == null || length.min() > 1) {
            return Optional.empty();
        }
        long minimised = aggregate.aggregations().stream()
                .filter(call -> call.function() == AggregateFunction.MIN
                        && call.arguments().equals(List.of(new Expression.Call("length", new Read(path)))))
                .count();
        if (minimised == 0
                || !StepConditions.of(match, shortest, surroundings)
                        .areOnlyReaders(Math.toIntExact(minimised), surroundings)) {
            return Optional.empty();
        }
        Expression endsDiffer = length.min() == 0
                ? Expression.TRUE
                : new Operate(
                        Operation.NOT_EQUAL,
                        new Read(shortest.nodes().get(0).variable()),
                        new Read(shortest.nodes().get(1).variable()));
        List<Pattern> patterns = match.patterns().stream()
                .map(pattern -> new Pattern(
                        pattern.path(), Pattern.Selector.ALL, pattern.nodes(), pattern.hops(), pattern.scope()))
                .toList();
        return Rule.splice(
                clauses,
                index,
                index + 1,
                List.of(new Clause.Match(
                        match.optional(),
                        patterns,
                        Expressions.both(match.where(), endsDiffer),
                        match.position(),
                        match.hints())));
    }
}
