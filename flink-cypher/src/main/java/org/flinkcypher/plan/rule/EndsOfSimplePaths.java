package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;

/**
 * Drops the test that a path repeats no node, where only its ends matter. Any path between two different nodes can be cut down to such a one.
 *
 * <pre>
 * Before: MATCH p = (a)-[*]-&gt;(b) WHERE all(n IN nodes(p) WHERE single(m IN nodes(p) WHERE m = n)) RETURN DISTINCT b
 * After:  MATCH p = (a)-[*]-&gt;(b) WHERE a &lt;&gt; b RETURN DISTINCT b
 * </pre>
 */
final class EndsOfSimplePaths implements Rule {
    private static final Set<String> TO_SET = Set.of("apoc.coll.toset", "apoc.convert.toset", "coll.distinct");

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.hops().size() == 1
                && Rule.ignoresCopiesAfter(match, lets, Rule.at(clauses, index + 1 + lets.size())))) {
            return Optional.empty();
        }
        return match.patterns().stream()
                .filter(pattern -> pattern.isOneVariableLength() && pattern.selector() == Pattern.Selector.ALL)
                .flatMap(
                        pattern -> Optional.ofNullable(pattern.path())
                                .flatMap(path -> withoutTest(match, pattern, path, surroundings))
                                .stream())
                .findAny()
                .flatMap(simpler -> Rule.splice(clauses, index, index + 1, List.of(simpler)));
    }

    private static Optional<Clause.Match> withoutTest(
            Clause.Match match, Pattern pattern, Variable path, Surroundings surroundings) {
        int min = Objects.requireNonNull(pattern.hops().get(0).length()).min();
        Expression endsDiffer = min == 0
                ? Expression.TRUE
                : new Operate(
                        Operation.NOT_EQUAL,
                        new Read(pattern.nodes().get(0).variable()),
                        new Read(pattern.nodes().get(1).variable()));
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        StepConditions steps = StepConditions.of(match, pattern, surroundings);
        return conjuncts.stream()
                .filter(test -> min <= 1
                        && repeatsNoNode(test, path)
                        && steps.areOnlyReaders(
                                UnrollFixedLength.reads(path, List.of(new Clause.Filter(test))), surroundings))
                .findAny()
                .map(test -> match.withWhere(Expressions.both(
                        Expressions.and(conjuncts.stream()
                                .filter(other -> !other.equals(test))
                                .toList()),
                        endsDiffer)));
    }

    private static boolean repeatsNoNode(Expression test, Variable path) {
        Expression nodes = new Expression.Call("nodes", new Read(path));
        Expression count = new Expression.Call("size", nodes);
        Expression duplicates = new Expression.Call("apoc.coll.duplicates", nodes);
        if (test instanceof Quantified each) {
            return each.quantifier() == Quantifier.ALL
                    && each.list().equals(nodes)
                    && each.predicate() instanceof Quantified once
                    && once.quantifier() == Quantifier.SINGLE
                    && once.list().equals(nodes)
                    && equates(once.predicate(), new Read(each.item()), new Read(once.item()));
        }
        return test.equals(new Operate(Operation.NOT, new Expression.Call("apoc.coll.containsduplicates", nodes)))
                || equates(test, duplicates, new Literal(List.of()))
                || equates(test, new Expression.Call("size", duplicates), new Literal(0L))
                || TO_SET.stream()
                        .anyMatch(name ->
                                equates(test, count, new Expression.Call("size", new Expression.Call(name, nodes))));
    }

    private static boolean equates(Expression test, Expression one, Expression other) {
        return test.equals(new Operate(Operation.EQUAL, one, other))
                || test.equals(new Operate(Operation.EQUAL, other, one));
    }
}
