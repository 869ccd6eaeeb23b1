package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/** A clause's one variable length, where any part of a path that joins its ends does as well as the whole. */
record EndsOfPath(List<Clause> clauses, int index, Variable path, StepConditions steps) {
    static Optional<EndsOfPath> at(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.hops().size() == 1
                && Rule.ignoresCopiesAfter(match, lets, Rule.at(clauses, index + 1 + lets.size())))) {
            return Optional.empty();
        }
        return match.patterns().stream()
                .filter(pattern -> pattern.isOneVariableLength()
                        && pattern.selector() == Pattern.Selector.ALL
                        && pattern.nodes().stream()
                                .allMatch(node -> node.variable().type().equals(Type.NODE)))
                .flatMap(pattern -> Optional.ofNullable(pattern.path())
                        .map(path ->
                                new EndsOfPath(clauses, index, path, StepConditions.of(match, pattern, surroundings)))
                        .stream())
                .filter(walk -> walk.leastLength() <= 1)
                .findAny();
    }

    static boolean equates(Expression test, Expression one, Expression other) {
        return test.equals(new Operate(Operation.EQUAL, one, other))
                || test.equals(new Operate(Operation.EQUAL, other, one));
    }

    int leastLength() {
        return Objects.requireNonNull(steps.pattern().hops().get(0).length()).min();
    }

    Expression nodes() {
        return new Expression.Call("nodes", new Read(path));
    }

    List<Read> ends() {
        return steps.pattern().nodes().stream()
                .map(node -> new Read(node.variable()))
                .toList();
    }

    /** Whether nothing reads the path but a test and the conditions on each step. */
    boolean isOnlyOtherReader(Expression test, Surroundings surroundings) {
        return steps.areOnlyReaders(UnrollFixedLength.reads(path, List.of(new Clause.Filter(test))), surroundings);
    }

    Optional<List<Clause>> replacing(Expression test, Expression simpler) {
        Clause.Match match = (Clause.Match) clauses.get(index);
        Expression others = Expressions.and(Expressions.conjuncts(match.where()).stream()
                .filter(other -> !other.equals(test))
                .toList());
        return Rule.splice(clauses, index, index + 1, List.of(match.withWhere(Expressions.both(others, simpler))));
    }
}
