package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Counts matches without listing them, although no relationship may be used twice.
 *
 * <p>Without that rule no hop would need its relationship's id, so rows would merge and hops would be degrees: a two-hop
 * count is the sum of in(b) * out(b). Inclusion and exclusion restores the rule. For each way to split the hops into
 * blocks that share one relationship, match the smaller pattern in which each block is one hop, and weigh it by the product of its blocks' weights: (-1)^(k-1) * (k-1)! for k hops that must all differ. The sum has each row of the true pattern once, and no other.
 */
final class OverlapTerms {
    /** Their number grows faster than exponentially with the hops that can overlap. This many are those of five. */
    private static final int MOST_TERMS = 52;
    /** About what it costs to plan a term. */
    private static final double PLANNING = 20_000;

    private final Matching matching;
    private final PatternGraph graph;
    /** Hops are neighbours here if they must differ. */
    private final MutableGraph<Variable> conflicts = GraphBuilder.undirected().build();

    private final List<Term> terms = new ArrayList<>();

    /**
     * A pattern with some hops and nodes merged.
     *
     * @param blocks the original hops that each hop stands for
     * @param merged for each variable that is merged into another, that other
     * @param apart hops that must not be loops
     * @param summands one of each test that two nodes differ
     */
    private record Term(
            List<Hop> hops,
            List<Set<Variable>> blocks,
            Map<Variable, Variable> merged,
            List<Hop> apart,
            List<NodeOverlaps.Summand> summands) {
        Term(List<Hop> hops, List<Set<Variable>> blocks, Map<Variable, Variable> merged, List<Hop> apart) {
            this(hops, blocks, merged, apart, List.of());
        }

        Variable root(Variable variable) {
            Variable parent = merged.get(variable);
            return parent == null ? variable : root(parent);
        }
    }

    private OverlapTerms(Matching matching) {
        this.matching = matching;
        graph = matching.graph();
    }

    /** The cheapest of the listed matches and the sums. */
    static Part cheapest(Part listed, Matching matching) {
        Part best = cheaperThan(listed, matching, Map.of()).orElse(listed);
        Map<Condition, List<NodeOverlaps.Summand>> ofNodes = NodeOverlaps.of(matching);
        return ofNodes.isEmpty() ? best : cheaperThan(best, matching, ofNodes).orElse(best);
    }

    private static Optional<Part> cheaperThan(
            Part listed, Matching matching, Map<Condition, List<NodeOverlaps.Summand>> ofNodes) {
        PatternGraph graph = matching.graph();
        List<Variable> hops = graph.hops().stream().map(Hop::variable).toList();
        Set<Condition> different = Sets.filter(
                matching.conditions(), condition -> condition.keepsApart() && hops.containsAll(condition.variables()));
        if ((different.isEmpty() && ofNodes.isEmpty())
                || !graph.isFixedLength()
                || matching.demand().use() == Demand.Use.ROWS
                || !matching.target().fast()
                || matching.catalog().usage().isRandom()) {
            return Optional.empty();
        }
        OverlapTerms counting = new OverlapTerms(matching);
        hops.forEach(counting.conflicts::addNode);
        different.stream()
                .map(condition -> List.copyOf(condition.variables()))
                .forEach(pair -> counting.conflicts.putEdge(pair.get(0), pair.get(1)));
        // A block is matched as its first hop, which must be a directed one if any is.
        counting.enumerate(
                new Term(List.of(), List.of(), Map.of(), List.of()),
                graph.hops().stream()
                        .sorted(Comparator.comparing(hop -> hop.direction() == Pattern.Direction.BOTH))
                        .toList());
        ofNodes.values().forEach(counting::multiplyBy);
        double budget = matching.cost(listed);
        if (counting.terms.size() > MOST_TERMS || budget < PLANNING * counting.terms.size()) {
            return Optional.empty();
        }
        counting.terms.removeIf(term -> counting.factor(term) == 0);
        return counting.sum(Sets.difference(matching.conditions(), Sets.union(different, ofNodes.keySet())), budget);
    }

    private void multiplyBy(List<NodeOverlaps.Summand> summands) {
        List<Term> earlier = List.copyOf(terms);
        terms.clear();
        for (Term term : earlier) {
            for (NodeOverlaps.Summand summand : summands) {
                Term product = new Term(
                        term.hops(),
                        term.blocks(),
                        new LinkedHashMap<>(term.merged()),
                        term.apart(),
                        with(term.summands(), summand));
                summand.united().forEach(node -> unite(product, summand.united().get(0), node));
                terms.add(product);
            }
        }
    }

    private long factor(Term term) {
        return LongStream.concat(
                        term.blocks().stream().mapToLong(this::weight),
                        term.summands().stream().mapToLong(NodeOverlaps.Summand::factor))
                .reduce(1, (a, b) -> a * b);
    }

    /**
     * The sum of (-1)^n over the sets of n conflicts that connect a block. Over all sets it is 0 if there is any conflict,
     * and each of the others connects a smaller block around the first hop, and leaves a rest.
     */
    private long weight(Set<Variable> block) {
        Variable first = block.iterator().next();
        return (isFree(block) ? 1 : 0)
                - Sets.powerSet(block).stream()
                        .filter(part -> part.contains(first)
                                && part.size() < block.size()
                                && isFree(Sets.difference(block, part)))
                        .mapToLong(this::weight)
                        .sum();
    }

    private boolean isFree(Set<Variable> hops) {
        return hops.stream().allMatch(hop -> Collections.disjoint(conflicts.adjacentNodes(hop), hops));
    }

    private void enumerate(Term term, List<Hop> left) {
        if (terms.size() > MOST_TERMS
                || term.apart().stream().anyMatch(hop -> term.root(hop.left()).equals(term.root(hop.right())))) {
            return;
        } else if (left.isEmpty()) {
            terms.add(term);
            return;
        }
        Hop hop = left.get(0);
        List<Hop> rest = left.subList(1, left.size());
        enumerate(
                new Term(
                        with(term.hops(), hop),
                        with(term.blocks(), Set.of(hop.variable())),
                        term.merged(),
                        term.apart()),
                rest);
        for (int block = 0; block < term.hops().size(); block++) {
            Hop first = term.hops().get(block);
            if (!graph.mayOverlap(first, hop)
                    || !Graphs.reachableNodes(conflicts, hop.variable()).contains(first.variable())) {
                continue;
            }
            if (hop.direction() == Pattern.Direction.BOTH) {
                enumerate(merge(term, block, hop, false, term.apart()), rest);
                // An undirected hop matches a loop once, which the other orientation has covered.
                enumerate(merge(term, block, hop, true, with(term.apart(), hop)), rest);
            } else {
                enumerate(merge(term, block, hop, hop.direction() != first.direction(), term.apart()), rest);
            }
        }
    }

    private Term merge(Term term, int block, Hop hop, boolean crosswise, List<Hop> apart) {
        Hop first = term.hops().get(block);
        List<Hop> hops = new ArrayList<>(term.hops());
        hops.set(
                block,
                new Hop(
                        first.variable(),
                        first.left(),
                        first.right(),
                        LabelTest.both(first.types(), hop.types()),
                        first.direction(),
                        null,
                        first.scope()));
        List<Set<Variable>> blocks = new ArrayList<>(term.blocks());
        blocks.set(block, ImmutableSet.copyOf(Sets.union(blocks.get(block), Set.of(hop.variable()))));
        Term merged = new Term(hops, blocks, new LinkedHashMap<>(term.merged()), apart);
        unite(merged, first.variable(), hop.variable());
        unite(merged, first.left(), crosswise ? hop.right() : hop.left());
        unite(merged, first.right(), crosswise ? hop.left() : hop.right());
        return merged;
    }

    /** A node that is bound already stays. */
    private void unite(Term term, Variable one, Variable other) {
        Variable kept = term.root(matching.input().has(term.root(other)) ? other : one);
        Variable merged = term.root(kept.equals(term.root(one)) ? other : one);
        if (!kept.equals(merged)) {
            term.merged().put(merged, kept);
        }
    }

    private Optional<Part> sum(Set<Condition> conditions, double budget) {
        List<Variable> relationships = graph.hops().stream().map(Hop::variable).toList();
        Catalog alike = matching.catalog().treatingAlike(graph.nodes()).treatingAlike(relationships);
        Rows input = matching.input();
        // A failure names its nodes, which differ between terms, so it would not cancel.
        List<Condition> inside = conditions.stream()
                .filter(condition -> condition.isMovable()
                        && condition.failure() == null
                        && condition.variables().stream()
                                .allMatch(variable -> input.has(variable)
                                        || graph.nodes().contains(variable)
                                        || relationships.contains(variable)))
                .toList();
        Demand demand = matching.demand()
                .and(conditions.stream()
                        .filter(condition -> !inside.contains(condition))
                        .map(Condition::test)
                        .toList());
        List<Rows> parts = new ArrayList<>();
        double cost = 0;
        for (Term term : terms) {
            parts.add(match(
                    term,
                    new Rows(alike, input.plan(), input.nesting(), input.order(), input.facts()),
                    inside,
                    demand));
            cost += parts.get(parts.size() - 1).costOver(input);
            if (cost > budget) {
                return Optional.empty();
            }
        }
        Rows first = parts.get(0);
        List<Variable> outputs = first.plan().outputs().stream()
                .filter(variable -> parts.stream().allMatch(part -> part.has(variable)))
                .toList();
        Plan sum = Plan.sum(
                parts.stream().map(Rows::plan).toList(),
                terms.stream().map(this::factor).toList(),
                outputs);
        return Optional.of(new Part(matching.relations(), input.with(sum).with(first.facts()), conditions, false)
                .having(inside, input.with(sum).with(first.facts())));
    }

    private Rows match(Term term, Rows input, List<Condition> inside, Demand demand) {
        Catalog catalog = input.catalog();
        Map<Variable, Read> roots = Maps.toMap(term.merged().keySet(), variable -> new Read(term.root(variable)));
        List<Condition> conditions = inside.stream()
                .map(condition -> condition.substituting(catalog, roots))
                .collect(Collectors.toCollection(ArrayList::new));
        term.apart()
                .forEach(hop -> conditions.add(Condition.of(
                        catalog,
                        new Operate(
                                Operation.NOT_EQUAL,
                                new Read(term.root(hop.left())),
                                new Read(term.root(hop.right()))))));
        term.summands().stream()
                .flatMap(summand -> summand.tests().stream())
                .forEach(test -> conditions.add(Condition.of(catalog, Expressions.substitute(test, roots))));
        Map<Variable, LabelTest> labels = new LinkedHashMap<>();
        graph.nodes().forEach(node -> labels.merge(term.root(node), graph.labels(node), LabelTest::both));
        roots.forEach((variable, root) -> {
            if (input.has(variable)) {
                conditions.add(Condition.of(catalog, new Operate(Operation.EQUAL, new Read(variable), root)));
            } else if (input.has(root.variable()) && !graph.labels(variable).equals(LabelTest.NONE)) {
                conditions.add(Condition.of(catalog, new HasLabels(root, graph.labels(variable))));
            }
        });
        List<Hop> hops = term.hops().stream()
                .map(hop -> Hop.single(
                        hop.variable(), term.root(hop.left()), term.root(hop.right()), hop.types(), hop.direction()))
                .toList();
        Demand ofTerm = demand.as(Demand.Use.COUNT).substituting(roots);
        Rows rows = JoinSearch.cheapest(
                        new Matching(input, new PatternGraph(input, labels, hops), conditions, ofTerm, false))
                .rows();
        Map<Variable, Expression> copies = new LinkedHashMap<>();
        roots.forEach((variable, root) -> {
            copies.put(variable, root);
            catalog.fields(variable).forEach((column, field) -> {
                if (rows.has(catalog.field(root.variable(), field))) {
                    copies.put(column, new Read(catalog.field(root.variable(), field)));
                }
            });
        });
        copies.keySet().removeIf(rows::has);
        return rows.with(rows.plan().project(copies));
    }

    private static <T> List<T> with(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }
}
