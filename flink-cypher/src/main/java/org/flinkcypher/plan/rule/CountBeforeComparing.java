package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Finds a pattern's rows and counts for them apart from an earlier aggregate with which the counts are compared, so that the two
 * meet in one join.
 *
 * <pre>
 * Before: WITH avg(x) AS usual MATCH (a) WHERE COUNT { (a)--&gt;() } &gt; usual
 * After:  WITH avg(x) AS usual CALL { MATCH (a) RETURN a, COUNT { (a)--&gt;() } AS n } WITH * WHERE n &gt; usual
 * </pre>
 */
final class CountBeforeComparing implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        int start = Rule.endOfRowWise(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Aggregate
                && Rule.at(clauses, start) instanceof Clause.Match match
                && match.isPlain())) {
            return Optional.empty();
        }
        Set<Variable> values = Rule.boundBy(clauses.subList(index, start));
        Predicate<Expression> readsValues = part -> !Collections.disjoint(Expressions.variables(part), values);
        List<Clause.Let> lets = new ArrayList<>(Clauses.letsFrom(clauses, start + 1));
        int end = start + 1 + lets.size();
        List<Expression> conjuncts = new ArrayList<>(Expressions.conjuncts(match.where()));
        if (Rule.at(clauses, end) instanceof Clause.Filter filter
                && readsValues.test(filter.predicate())
                && !readsValues.test(match.where())) {
            conjuncts.addAll(Expressions.conjuncts(filter.predicate()));
            end++;
        } else {
            lets.clear();
            end = start + 1;
        }
        List<Expression> own = Expressions.conjuncts(match.where()).stream()
                .filter(readsValues.negate())
                .toList();
        conjuncts.removeAll(own);
        Expression compared = named(Expressions.and(conjuncts), readsValues, match, lets, surroundings);
        List<Clause> body = Stream.<Clause>concat(Stream.of(match.withWhere(Expressions.and(own))), lets.stream())
                .toList();
        boolean applies = lets.stream()
                        .anyMatch(let -> Expressions.isCount(let.value())
                                && Expressions.variables(compared).contains(let.variable()))
                && Collections.disjoint(Clauses.variables(body), values)
                // The comparison would have hidden their errors.
                && Clauses.expressions(body).stream().allMatch(part -> Safety.isSafe(part) && !Safety.isRandom(part));
        return applies
                ? Rule.splice(
                        clauses,
                        start,
                        end,
                        List.of(
                                new Clause.Call(
                                        false,
                                        body,
                                        body.stream()
                                                .flatMap(clause -> Surroundings.boundBy(clause).stream())
                                                .toList()),
                                new Clause.Filter(compared)))
                : Optional.empty();
    }

    private static Expression named(
            Expression part,
            Predicate<Expression> readsValues,
            Clause.Match match,
            List<Clause.Let> lets,
            Surroundings surroundings) {
        if (Expressions.isCount(part)
                && !readsValues.test(part)
                && !Collections.disjoint(Expressions.variables(part), match.variables())) {
            Variable count = surroundings.fresh(Type.INTEGER);
            lets.add(new Clause.Let(count, part));
            return new Read(count);
        }
        return part instanceof Operate
                ? Expressions.mapChildren(part, operand -> named(operand, readsValues, match, lets, surroundings))
                : part;
    }
}
