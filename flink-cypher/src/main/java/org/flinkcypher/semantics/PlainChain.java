package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Folds;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Writes a chain whose repeated legs have one hop each with variable lengths.
 *
 * <pre>
 * Before: (a) ((x)-[r]-&gt;(y) WHERE p(r) AND q(x, y)){1,3} (b)
 * After:  leg = (a)-[r*1..3]-&gt;(b) WHERE all(e IN r WHERE p(e))
 *           AND all(i IN range(0, size(r) - 1) WHERE q(nodes(leg)[i], nodes(leg)[i + 1]))
 *         WITH *, nodes(leg)[..-1] AS x, tail(nodes(leg)) AS y
 * </pre>
 */
record PlainChain(Chain chain, MatchSteps steps) {
    /** Not where a traversal can prune by a condition, and a variable length cannot. */
    static boolean fits(Chain chain, MatchSteps steps) {
        return !chain.isSelective()
                && !chain.acyclic()
                && chain.legs().stream()
                        .allMatch(leg -> leg.times() == null
                                || (StepTests.fit(leg)
                                        && steps.pending().stream().noneMatch(test -> needsTraversal(test, leg))));
    }

    private static boolean needsTraversal(Expression test, GeneralPath.Leg leg) {
        Variable list = Folds.listOf(test).orElse(null);
        return list != null
                && leg.lists().contains(list)
                && (leg.max() > Pattern.Length.MOST_UNROLLED
                        || !list.equals(leg.lists().get(2)));
    }

    /** So that the hops may share a relationship. */
    void addHopByHop() {
        for (int i = 0; i < chain.legs().size(); i++) {
            steps.add(patternOf(null, i, i + 1));
            steps.flush();
        }
        if (chain.legs().isEmpty()) {
            steps.add(patternOf(null, 0, 0));
        }
    }

    void add() {
        Variable path = chain.paths().isEmpty() ? null : chain.paths().get(0);
        if (chain.legs().size() == 1 || chain.legs().stream().noneMatch(PlainChain::readsNodes)) {
            path = path == null && chain.legs().stream().anyMatch(PlainChain::readsNodes)
                    ? steps.fresh(Type.PATH)
                    : path;
            steps.add(patternOf(path, 0, chain.legs().size()));
            for (GeneralPath.Leg leg : chain.legs()) {
                addRepetitions(leg, path == null ? Expression.NULL : nodesOf(path));
            }
        } else {
            addLegByLeg(path);
        }
        chain.paths().stream()
                .skip(1)
                .forEach(alias -> steps.define(alias, new Read(chain.paths().get(0))));
    }

    /** Each leg is a path of its own, from which its nodes can be read. */
    private void addLegByLeg(@Nullable Variable whole) {
        List<Expression> nodes = new ArrayList<>(List.of(
                new Operate(Operation.LIST, new Read(chain.stops().get(0).variable()))));
        for (int i = 0; i < chain.legs().size(); i++) {
            Variable path = steps.fresh(Type.PATH);
            steps.add(patternOf(path, i, i + 1));
            addRepetitions(chain.legs().get(i), nodesOf(path));
            nodes.add(new Expression.Call("tail", nodesOf(path)));
        }
        if (whole != null) {
            steps.define(
                    whole,
                    new Operate(
                            Operation.PATH,
                            MatchSteps.concatenation(nodes),
                            MatchSteps.concatenation(chain.relationships())));
        }
    }

    private Pattern patternOf(@Nullable Variable path, int from, int to) {
        return new Pattern(
                path,
                Pattern.Selector.ALL,
                List.copyOf(chain.stops().subList(from, to + 1)),
                chain.legs().subList(from, to).stream()
                        .map(GeneralPath.Leg::asHop)
                        .toList());
    }

    private void addRepetitions(GeneralPath.Leg leg, Expression nodes) {
        if (leg.times() == null) {
            return;
        }
        steps.require(StepTests.of(leg, nodes, steps::fresh));
        if (readsNodes(leg)) {
            steps.define(leg.lists().get(0), StepTests.allButLast(nodes));
            steps.define(leg.lists().get(1), new Expression.Call("tail", nodes));
        }
    }

    private static boolean readsNodes(GeneralPath.Leg leg) {
        return leg.times() != null
                && leg.nodes().stream()
                        .anyMatch(node -> !node.name().isEmpty()
                                || Expressions.variables(leg.where()).contains(node));
    }

    private static Expression nodesOf(Variable path) {
        return new Expression.Call("nodes", new Read(path));
    }
}
