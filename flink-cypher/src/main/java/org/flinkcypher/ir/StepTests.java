package org.flinkcypher.ir;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;

/** Says what must hold of each repetition of a leg with one hop as conditions on a variable length. */
public final class StepTests {
    private StepTests() {}

    /** Whether the leg has one hop, and a variable length can prune by all its conditions. */
    public static boolean fit(GeneralPath.Leg leg) {
        return leg.hops().size() == 1
                && Expressions.conjuncts(leg.where()).stream().allMatch(test -> fits(test, leg));
    }

    private static boolean fits(Expression test, GeneralPath.Leg leg) {
        Set<Variable> read = Expressions.variables(test);

        if (Expressions.contains(
                test,
                part -> part instanceof Expression.Call call && call.function().matches("(start|end)node"))) {
            return false;
        } else if (Collections.disjoint(read, leg.nodes())) {
            return !Expressions.contains(test, Subquery.class::isInstance);
        }
        return takesOperators(test)
                ? onlyNode(test, leg).isPresent()
                : leg.elements().containsAll(read);
    }

    private static boolean takesOperators(Expression test) {
        return Expressions.contains(
                test,
                part -> part instanceof Subquery || (part instanceof Operate e && e.operation() == Operation.NOW));
    }

    /** The one element of the leg that a test reads, if that is a node. */
    private static Optional<Variable> onlyNode(Expression test, GeneralPath.Leg leg) {
        List<Variable> read = leg.elements().stream()
                .filter(Expressions.variables(test)::contains)
                .toList();
        return read.stream()
                .filter(node -> read.size() == 1 && leg.nodes().contains(node))
                .findAny();
    }

    /**
     * The conditions on the leg's list of relationships.
     *
     * @param nodes the list of all the nodes that it passes
     * @param fresh makes the variables of loops
     */
    public static List<Expression> of(GeneralPath.Leg leg, Expression nodes, Function<Type, Variable> fresh) {
        return Expressions.conjuncts(leg.where()).stream()
                .map(test -> atEachStep(test, leg, nodes, fresh))
                .toList();
    }

    /** A test of one element, made of all in a list. */
    public static Expression forAll(
            Expression list, Variable element, Expression test, Function<Type, Variable> fresh) {
        Variable item = fresh.apply(element.type());
        return new Quantified(
                Quantifier.ALL, item, list, Expressions.substitute(test, Map.of(element, new Read(item))));
    }

    public static Expression allButLast(Expression nodes) {
        return new Operate(Operation.SLICE, nodes, new Literal(0L), new Literal(-1L));
    }

    private static Expression atEachStep(
            Expression test, GeneralPath.Leg leg, Expression nodes, Function<Type, Variable> fresh) {
        Expression relationships = new Read(leg.lists().get(2));
        Variable relationship = leg.hops().get(0).variable();
        if (Collections.disjoint(Expressions.variables(test), leg.nodes())) {
            return forAll(relationships, relationship, test, fresh);
        }
        if (takesOperators(test)) {
            // These can only be planned for a variable.
            Variable node = onlyNode(test, leg).orElseThrow();
            return forAll(
                    node.equals(leg.nodes().get(0)) ? allButLast(nodes) : new Expression.Call("tail", nodes),
                    node,
                    test,
                    fresh);
        }
        Variable index = fresh.apply(Type.INTEGER);
        Expression last = new Operate(Operation.SUBTRACT, new Expression.Call("size", relationships), new Literal(1L));
        return new Quantified(
                Quantifier.ALL,
                index,
                new Expression.Call("range", new Literal(0L), last),
                Expressions.substitute(
                        test,
                        Map.of(
                                leg.nodes().get(0),
                                new Operate(Operation.INDEX, nodes, new Read(index)),
                                relationship,
                                new Operate(Operation.INDEX, relationships, new Read(index)),
                                leg.nodes().get(1),
                                new Operate(
                                        Operation.INDEX,
                                        nodes,
                                        new Operate(Operation.ADD, new Read(index), new Literal(1L))))));
    }
}
