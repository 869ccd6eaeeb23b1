package org.flinkcypher.plan.cost;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.operator.reach.ReachSpec;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** Estimates the rows of plans, from their scans up. It remembers each plan that it has seen. */
public final class Estimator {
    /** Nodes change less often than relationships, and hubs more often than others. */
    private static final double NODE_TURNOVER = 0.3;

    private static final double NODE_CHANGE_SKEW = 4;
    private static final double HUB_CHANGE_SKEW = 64;
    private static final double RARE_KIND = 0.05;

    private static final double USUAL_LIST = 10;
    /** The rows that a number becomes as weights. */
    private static final double USUAL_DIGITS = 3;
    /** Where its length has no bound, a path is taken to branch for so many hops. */
    private static final int USUAL_DEPTH = 8;

    private final Statistics statistics;
    private final boolean continuous;
    private final double largestTable;
    private final Selectivity selectivity;
    private final Map<Plan, Estimate> known = new HashMap<>();

    public Estimator(Statistics statistics, boolean continuous) {
        this.statistics = statistics;
        this.continuous = continuous;
        selectivity = new Selectivity(statistics);
        largestTable = statistics.schema().tables().stream()
                .mapToDouble(statistics::rows)
                .max()
                .orElse(1);
    }

    public Estimate of(Plan plan) {
        if (!known.containsKey(plan)) {
            plan.inputsFirst(known::containsKey).forEach(next -> known.put(next, estimate(next)));
        }
        return Objects.requireNonNull(known.get(plan));
    }

    double largestTable() {
        return largestTable;
    }

    /** All the pairs that a join's keys make, before its condition. */
    Estimate pairs(Plan plan, Node.Join join) {
        return JoinEstimates.pairs(join, of(plan.input()), of(plan.inputs().get(1)));
    }

    private Estimate estimate(Plan plan) {
        Node node = plan.node();
        if (node instanceof Node.Scan scan) {
            return scan(scan);
        } else if (node instanceof Node.Union) {
            return union(plan);
        } else if (plan.inputs().isEmpty()) {
            return new Estimate(1, 0, Map.of());
        }
        Estimate input = of(plan.input());
        if (node instanceof Node.Filter filter) {
            return filter.share() != null ? input.times(filter.share()) : filtered(filter.predicate(), input);
        } else if (node instanceof Node.Project project) {
            return project(project, input);
        } else if (node instanceof Node.Join join) {
            Estimate pairs = pairs(plan, join);
            return JoinEstimates.output(
                    join, input, of(plan.inputs().get(1)), pairs.times(selectivity.of(join.condition(), pairs)));
        } else if (node instanceof Node.Unwind unwind) {
            return input.times(items(plan.input(), unwind.list()));
        } else if (node instanceof Node.Digits digits) {
            Map<Variable, Spread> spreads = new HashMap<>(input.spreads());
            digits.summed()
                    .forEach(summed -> spreads.put(
                            summed,
                            Spread.even(
                                    Math.pow(USUAL_DIGITS, 1.0 / digits.summed().size()))));
            return new Estimate(input.rows(), input.changes(), spreads).times(USUAL_DIGITS);
        } else if (node instanceof Node.LaterChanges) {
            return new Estimate(0, input.changes(), input.spreads());
        } else if (node instanceof Node.Search search) {
            return search(search, input, of(plan.inputs().get(1)));
        } else if (node instanceof Node.Reach reach) {
            return reach(reach, input, of(plan.inputs().get(1)));
        }
        return grouped(node, input, kept -> merged(plan.input(), kept));
    }

    /**
     * Hubs are mostly a kind of their own, such as merchants or celebrities. A node's kind hardly ever changes, and neither do its flags or what names it. Any
     * other property that is read of the nodes of a rare kind may well change often at the hubs.
     */
    private Estimate filtered(Expression predicate, Estimate input) {
        Map<Variable, Spread> spreads = new HashMap<>(input.spreads());
        List<Expression> tests = Expressions.conjuncts(predicate);
        for (Expression test : tests) {
            for (Variable property : isRareKind(test, input) ? Expressions.variables(test) : Set.<Variable>of()) {
                Variable node = input.spread(property).owner();
                if (node != null) {
                    spreads.put(
                            node,
                            input.spread(node)
                                    .ofRareKind(hasChangingProperty(node, property, input) ? HUB_CHANGE_SKEW : 1));
                    spreads.put(property, input.spread(property).ofRareKind(1));
                }
            }
        }
        return new Estimate(input.rows(), input.changes(), spreads).times(selectivity.of(predicate, input));
    }

    private static boolean hasChangingProperty(Variable node, Variable kind, Estimate rows) {
        return rows.spreads().entrySet().stream()
                .anyMatch(other -> !other.getKey().equals(kind)
                        && node.equals(other.getValue().owner())
                        && rows.mayChangeOften(other.getKey()));
    }

    private boolean isRareKind(Expression test, Estimate input) {
        return test instanceof Operate e
                && e.operation() == Operation.EQUAL
                && e.operands().stream()
                        .anyMatch(side -> side instanceof Literal kind && kind.value() instanceof String)
                && Expressions.variables(test).stream()
                        .allMatch(property -> input.spread(property).domain() <= Statistics.FEW_VALUES)
                && selectivity.of(test, input) <= RARE_KIND;
    }

    /** A computed variable has no more values than there were rows at any earlier step, however often joins have repeated them. */
    private Estimate merged(Plan rows, Collection<Variable> kept) {
        return of(rows).merged(
                        kept,
                        variable -> Stream.iterate(
                                        rows,
                                        Objects::nonNull,
                                        later -> Iterables.find(
                                                later.inputs(),
                                                input -> input.outputs().contains(variable),
                                                null))
                                .mapToDouble(earlier -> of(earlier).rows())
                                .min()
                                .orElseThrow());
    }

    private static Estimate grouped(Node node, Estimate input, Function<Collection<Variable>, Estimate> merging) {
        if (node instanceof Node.Merge merge) {
            return merging.apply(merge.likelyRead());
        } else if (node instanceof Node.Distinct distinct) {
            if (distinct.likelyRead().stream()
                    .anyMatch(key ->
                            input.spreads().containsKey(key) && key.type().isEntity() && !input.mayRepeat(key))) {
                // Nothing merges, so hubs change as often as they did.
                return input;
            }
            Estimate rows = merging.apply(distinct.likelyRead());
            // A computed value, such as a hub's average, is new at each change.
            return input.spreads().keySet().containsAll(distinct.likelyRead())
                    ? new Estimate(rows.rows(), Math.min(rows.changes(), 2 * rows.rows()), rows.spreads())
                    : new Estimate(
                            rows.rows(), rows.changes(), Maps.filterKeys(rows.spreads(), input.spreads()::containsKey));
        } else if (node instanceof Node.Aggregate aggregate) {
            Estimate groups = input.merged(aggregate.keys());
            return new Estimate(aggregate.keys().isEmpty() ? 1 : groups.rows(), 2 * groups.changes(), groups.spreads());
        } else if (node instanceof Node.Top top && input.rows() > 0) {
            Map<Variable, Spread> spreads = new HashMap<>(input.spreads());
            // No partition is a hub any more.
            top.partition().forEach(key -> spreads.put(key, input.spread(key).skewed(1, 1)));
            return new Estimate(input.rows(), input.changes(), spreads)
                    .times(Math.min(1, input.merged(top.partition()).rows() * (double) top.limit() / input.rows()));
        }
        return input;
    }

    private Estimate scan(Node.Scan scan) {
        TableSchema table = statistics.schema().table(scan.table());
        double rows = statistics.rows(table);
        boolean isEdges = table.kind() == TableSchema.Kind.RELATIONSHIPS;
        Variable id = scan.fields().keySet().stream()
                .filter(variable -> Field.ID.equals(scan.fields().get(variable)))
                .findFirst()
                .orElse(null);
        Map<Variable, Spread> spreads = new HashMap<>();
        scan.fields()
                .forEach((variable, field) -> spreads.put(
                        variable,
                        switch (field.kind()) {
                            case ID -> Spread.even(rows).skewed(1, isEdges ? 1 : NODE_CHANGE_SKEW);
                            case START, END ->
                                Spread.even(statistics.nodesAt(table, field))
                                        .skewed(statistics.skew(table, field), statistics.skew(table, field));
                            case PROPERTY -> {
                                double values = statistics.distinctValues(table, field);
                                yield new Spread(values, values, 1, 1, id, new Statistics.Source(table.name(), field));
                            }
                            default -> new Spread(USUAL_LIST, USUAL_LIST, 1, 1, id, null);
                        }));
        return new Estimate(
                rows,
                continuous && statistics.schema().canChange(table) ? rows * (isEdges ? 1 : NODE_TURNOVER) : 0,
                spreads);
    }

    private Estimate union(Plan plan) {
        List<Estimate> inputs = plan.inputs().stream().map(this::of).toList();
        Map<Variable, Spread> spreads = new HashMap<>();
        inputs.forEach(input -> input.spreads()
                .forEach((variable, spread) -> spreads.merge(
                        variable,
                        spread,
                        (one, other) -> new Spread(
                                Math.max(one.domain(), other.domain()),
                                Math.min(Math.max(one.domain(), other.domain()), one.present() + other.present()),
                                Math.max(one.skew(), other.skew()),
                                Math.max(one.changeSkew(), other.changeSkew()),
                                one.owner(),
                                (one.domain() >= other.domain() ? one : other).source(),
                                one.isOfRareKind() && other.isOfRareKind()))));
        return new Estimate(
                inputs.stream().mapToDouble(Estimate::rows).sum(),
                inputs.stream().mapToDouble(Estimate::changes).sum(),
                spreads);
    }

    private static Estimate project(Node.Project project, Estimate input) {
        Map<Variable, Spread> added = new HashMap<>();
        project.values().forEach((variable, value) -> {
            Expression source = value instanceof Operate e
                            && (e.operation() == Operation.JOIN_KEY || e.operation() == Operation.NODE_ID)
                    ? e.operands().get(0)
                    : value;
            if (source instanceof Read read && input.spreads().containsKey(read.variable())) {
                added.put(variable, input.spread(read.variable()));
            } else if (value instanceof Operate e && e.operation() == Operation.COMPARABLE_KIND) {
                added.put(variable, Spread.even(1));
            }
        });
        if (added.isEmpty()) {
            return input;
        }
        input.spreads().forEach(added::putIfAbsent);
        return new Estimate(input.rows(), input.changes(), added);
    }

    private static double items(Plan input, Variable list) {
        Expression value =
                input.node() instanceof Node.Project project ? project.values().get(list) : null;
        if (value instanceof Literal literal && literal.value() instanceof List<?> items) {
            return items.size();
        }
        return value instanceof Operate e && e.operation() == Operation.LIST
                ? e.operands().size()
                : USUAL_LIST;
    }

    private Estimate search(Node.Search search, Estimate starts, Estimate edges) {
        Spread end = edges.spread(search.edge().to());
        double share = (search.step() == null ? 1 : 0.5) * (search.pair() == null ? 1 : 0.25);
        double origins = edges.spread(search.edge().from()).domain();
        double branching =
                share * branching(edges, search.edge().from(), search.edge().to());
        double paths = Math.max(
                1,
                edges.rows()
                        / origins
                        * (share + Math.pow(branching, Math.min(search.length().max(), USUAL_DEPTH))));
        double ends = search.mode() == PathSearchSpec.Mode.TRAILS ? paths : Math.min(paths, end.domain());
        return followed(
                starts,
                search.hasTarget() ? Math.max(0.5, ends / end.domain()) : ends,
                edges,
                search.found().end(),
                end);
    }

    /** The ways on from a node inside a path. There are as many paths from either end, so only the first step depends on the direction. */
    static double branching(Estimate edges, Variable from, Variable to) {
        return edges.rows()
                / Math.max(edges.spread(from).domain(), edges.spread(to).domain());
    }

    private static Estimate reach(Node.Reach reach, Estimate seeds, Estimate edges) {
        Spread end = edges.spread(reach.edge().get(1));
        if (reach.mode() == ReachSpec.Mode.COMPONENTS) {
            return followed(seeds, 1, edges, reach.label().rank(), end.skewed(end.domain() / 2, 1));
        }
        double firstStep = reach.seedsAreStarts()
                ? Math.max(1, edges.rows() / edges.spread(reach.edge().get(0)).domain())
                : 1;
        double branching = branching(edges, reach.edge().get(0), reach.edge().get(1));
        double searches = searches(reach, seeds);
        double reached =
                Math.min(searches * end.domain(), seeds.rows() * firstStep * (1 + Math.pow(branching, USUAL_DEPTH)));
        return followed(
                seeds,
                reached / Math.max(seeds.rows(), Double.MIN_NORMAL),
                edges,
                reach.label().node(),
                end.skewed(1, 1));
    }

    static double searches(Node.Reach reach, Estimate seeds) {
        return reach.severalSearches()
                ? seeds.rows() / seeds.rowsForEach(reach.label().search())
                : 1;
    }

    private static Estimate followed(Estimate starts, double perStart, Estimate edges, Variable end, Spread ends) {
        Map<Variable, Spread> spreads = new HashMap<>(starts.spreads());
        spreads.put(end, ends);
        double rows = starts.rows() * perStart;
        return new Estimate(rows, starts.changes() * perStart + (edges.changes() > 0 ? rows : 0), spreads);
    }
}
