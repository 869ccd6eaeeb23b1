package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.ClockComparison;
import org.jspecify.annotations.Nullable;

/** The conditions that every relationship, or every node, of one variable length must meet by itself, and that cannot fail. */
record StepConditions(
        Pattern pattern, List<Quantified> ofRelationships, List<Quantified> ofNodes, List<Expression> others) {
    static StepConditions of(Clause.Match match, Pattern pattern, Surroundings surroundings) {
        StepConditions found = new StepConditions(pattern, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Variable path = pattern.path();
        for (Expression test : Expressions.conjuncts(match.where())) {
            Quantified each = test instanceof Quantified loop
                            && PathConditions.required(loop)
                                    .filter(Safety::isSafePredicate)
                                    .isPresent()
                            && surroundings.readsOnly(loop.predicate(), loop.item())
                    ? loop
                    : null;
            if (each != null
                    && each.list().equals(new Read(found.relationships()))
                    && EarlyTests.isMovable(lessClock(each).orElse(each.predicate()))) {
                found.ofRelationships.add(each);
            } else if (each != null
                    && path != null
                    && each.list().equals(new Expression.Call("nodes", new Read(path)))) {
                found.ofNodes.add(each);
            } else {
                found.others.add(test);
            }
        }
        return found;
    }

    /** A test of each relationship with readings for the clock, if the planner can derive those. It is only for looking at. */
    static Optional<Expression> lessClock(Quantified each) {
        return ClockComparison.overReadings(
                each.predicate(),
                read -> read.equals(each.item()) && read.type().equals(Type.RELATIONSHIP),
                (comparison, item) -> new Expression.Operate(Operation.CLOCK_READING, new Read(item)));
    }

    /** Whether nothing else reads the relationships, and the path just so many times. */
    boolean areOnlyReaders(int otherPathReads, Surroundings surroundings) {
        Variable path = pattern.path();
        return surroundings.reads(relationships()) == 1 + ofRelationships.size()
                && (path == null || surroundings.reads(path) == ofNodes.size() + otherPathReads);
    }

    /** What they ask of one node. */
    Expression atNode(Variable node) {
        return at(ofNodes, node);
    }

    Clause.@Nullable Links asLinks(Surroundings surroundings) {
        if (ofRelationships.isEmpty() && ofNodes.isEmpty()) {
            return null;
        }
        Variable relationship = surroundings.fresh(Type.RELATIONSHIP);
        Variable node = surroundings.fresh(Type.NODE);
        return new Clause.Links(relationship, at(ofRelationships, relationship), node, atNode(node));
    }

    private Variable relationships() {
        return pattern.hops().get(0).variable();
    }

    private static Expression at(List<Quantified> loops, Variable item) {
        return Expressions.and(loops.stream()
                .map(each -> PathConditions.requiredOf(item, each).orElseThrow())
                .toList());
    }
}
