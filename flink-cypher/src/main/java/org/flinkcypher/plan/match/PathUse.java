package org.flinkcypher.plan.match;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Usage;

/** What the rest of a query needs of a variable-length hop's paths between two nodes, beyond what each step is tested for. */
enum PathUse {
    /** Their relationships, or the nodes in between. */
    TRAILS,
    /** How many there are of each length. */
    LENGTHS,
    LEAST_LENGTH,
    EXISTENCE;

    static PathUse of(Matching matching, Part part, Hop hop, List<DirectedHop.Test> tests) {
        Hop.Trail trail = Objects.requireNonNull(hop.trail());
        Usage usage = matching.catalog().usage();
        Set<Condition> settled = tests.stream()
                .filter(DirectedHop.Test::suffices)
                .map(DirectedHop.Test::condition)
                .collect(Collectors.toSet());
        Set<Condition> open = Sets.difference(part.pending(), settled);
        if (open.stream().anyMatch(condition -> condition.variables().contains(trail.ids()))) {
            return TRAILS;
        }
        boolean ignoresCopies = matching.demand().use() == Demand.Use.SET
                && !usage.isRandom()
                && tests.stream()
                        .allMatch(test -> test.place() == DirectedHop.Place.PAIRS
                                ? StepOrder.of(hop, trail, tests).isPresent()
                                : holdsOfShortcuts(test, trail));
        if (ignoresCopies
                && open.stream().noneMatch(condition -> trail.conditions().isReadBy(condition.test()))
                && isOnlyMinimised(matching.demand(), hop, trail)) {
            return LEAST_LENGTH;
        }
        Multiset<Variable> settledReads = HashMultiset.create();
        settled.forEach(condition -> Expressions.addReads(condition.test(), settledReads));
        Variable path = trail.path();
        int pathReads = path == null ? 0 : usage.reads(path) - settledReads.count(path);
        int lengthReads = path == null ? 0 : usage.lengthReads(path) - lengthReads(path, settled);
        // The pattern itself reads its list once.
        if (usage.reads(hop.variable()) != settledReads.count(hop.variable()) + 1 || pathReads != lengthReads) {
            return TRAILS;
        }
        return ignoresCopies && pathReads == 0 ? EXISTENCE : LENGTHS;
    }

    /** Whether a walk may stand for a trail, which it can be cut down to. */
    boolean acceptsWalks() {
        return this == LEAST_LENGTH || this == EXISTENCE;
    }

    private static boolean holdsOfShortcuts(DirectedHop.Test test, Hop.Trail trail) {
        return Safety.isSafePredicate(test.predicate())
                || !Expressions.variables(test.predicate())
                        .contains(trail.conditions().origin());
    }

    private static boolean isOnlyMinimised(Demand demand, Hop hop, Hop.Trail trail) {
        return Stream.concat(
                        Stream.of(new Expression.Call("size", new Read(hop.variable()))),
                        Stream.ofNullable(trail.path()).map(path -> new Expression.Call("length", new Read(path))))
                .anyMatch(length -> demand.onlyAggregates(
                        length, call -> call.function() == AggregateFunction.MIN, trail.conditions()::isReadBy));
    }

    private static int lengthReads(Variable path, Set<Condition> conditions) {
        List<Expression> parts = new ArrayList<>();
        conditions.forEach(condition -> Expressions.walk(condition.test(), parts::add));
        return Collections.frequency(parts, new Expression.Call("length", new Read(path)));
    }
}
