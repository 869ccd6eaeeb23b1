package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Looks up the component of a node that the rows have, and does not compare them with all nodes.
 *
 * <pre>
 * Before: CALL algo.components() YIELD node, component WHERE node = a
 * After:  the component of a, WITH *, a AS node
 * </pre>
 */
final class BindYieldedNode implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Components components
                && surroundings.isBoundOnce(components.node()))) {
            return Optional.empty();
        }
        Read yielded = new Read(components.node());
        Set<Variable> earlier = Rule.boundBy(clauses.subList(0, index));
        return clauses.stream()
                .skip(index + 1L)
                .takeWhile(clause -> Clauses.isRowWise(clause) || clause instanceof Clause.Call)
                .flatMap(clause -> clause instanceof Clause.Filter filter
                        ? Expressions.conjuncts(filter.predicate()).stream()
                        : Stream.empty())
                .filter(test -> test instanceof Operate e
                        && e.operation() == Operation.EQUAL
                        && e.operands().contains(yielded)
                        && e.operands().stream().allMatch(Read.class::isInstance))
                .flatMap(test -> Expressions.variables(test).stream())
                .filter(node -> earlier.contains(node) && node.type().equals(Type.NODE))
                .findFirst()
                .flatMap(node -> Rule.splice(
                        clauses,
                        index,
                        index + 1,
                        List.of(
                                new Clause.Components(
                                        components.types(),
                                        components.links(),
                                        node,
                                        components.component(),
                                        components.position()),
                                new Clause.Let(components.node(), new Read(node)))));
    }
}
