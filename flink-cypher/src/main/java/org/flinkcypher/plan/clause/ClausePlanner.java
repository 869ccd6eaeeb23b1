package org.flinkcypher.plan.clause;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.match.CheapestPaths;
import org.flinkcypher.plan.match.Components;
import org.flinkcypher.plan.match.FilteredJoin;
import org.flinkcypher.plan.match.MatchPlanner;
import org.flinkcypher.plan.match.OptionalHops;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Ranking;
import org.flinkcypher.plan.rows.Rows;

/** Plans clauses one after another, each from the rows of the one before. */
final class ClausePlanner {
    /** A semi-join stops at the first witness, which its cost leaves out. So a plan that closes a cycle may cost only this share of it. */
    private static final double WORTH_CLOSING = 0.5;

    private final Catalog catalog;
    private final CollectedLists collected = new CollectedLists();
    private final Dependencies dependencies = new Dependencies();

    ClausePlanner(Catalog catalog) {
        this.catalog = catalog;
    }

    CollectedLists collected() {
        return collected;
    }

    Dependencies dependencies() {
        return dependencies;
    }

    Lowering expressions() {
        return new Lowering(this);
    }

    Rows plan(Rows input, List<Clause> clauses, Demand last) {
        Rows rows = input;
        for (int i = 0; i < clauses.size(); ) {
            Planned next = planFirst(
                    rows, clauses.subList(i, clauses.size()), i > 0 && clauses.get(i - 1) instanceof Clause.Let, last);
            rows = next.rows();
            i += next.clauses();
        }
        return rows;
    }

    /** The rows after so many clauses. */
    record Planned(Rows rows, int clauses) {}

    /** Plans the first clause, and any after it that are best planned together with it. */
    private Planned planFirst(Rows rows, List<Clause> clauses, boolean followsProjection, Demand last) {
        Clause first = clauses.get(0);
        List<Clause> rest = clauses.subList(1, clauses.size());
        Optional<Planned> together = CarriedValues.plan(this, rows, clauses, last)
                .or(() -> followsProjection ? Optional.empty() : HubSubqueries.plan(this, rows, clauses, last));
        if (together.isPresent()) {
            return together.get();
        } else if (first instanceof Clause.Let && !followsProjection) {
            together = LateProjection.of(rows, clauses)
                    .map(late -> new Planned(late.plan(expressions(), rows), late.clauseCount()))
                    .or(() -> GroupsOfHubs.of(rows, clauses)
                            .map(groups -> new Planned(
                                    groups.plan(
                                            this,
                                            rows,
                                            last.before(clauses.subList(groups.clauseCount(), clauses.size()))),
                                    groups.clauseCount())));
        } else if (first instanceof Clause.Unwind unwind) {
            Clause.Filter filter = Iterables.getFirst(rest, null) instanceof Clause.Filter next ? next : null;
            together = CollectedRows.plan(
                            collected,
                            rows,
                            unwind,
                            filter == null ? List.of() : Expressions.conjuncts(filter.predicate()))
                    .map(items -> new Planned(filter(items), filter == null ? 1 : 2));
        }
        return together.orElseGet(() -> new Planned(plan(rows, first, () -> last.before(rest)), 1));
    }

    private Rows plan(Rows rows, Clause clause, Supplier<Demand> demand) {
        if (clause instanceof Clause.Let let) {
            dependencies.note(let, rows);
            return expressions().let(rows, let.variable(), let.value());
        } else if (clause instanceof Clause.Filter filter) {
            return filter(new MatchPlanner.Matched(rows, Expressions.conjuncts(filter.predicate())));
        } else if (clause instanceof Clause.Unwind unwind) {
            return unwind(rows, unwind.list(), unwind.item());
        } else if (clause instanceof Clause.Aggregate aggregate) {
            return Aggregates.plan(this, rows, aggregate);
        } else if (clause instanceof Clause.OrderBy order) {
            return orderBy(rows, order);
        } else if (clause instanceof Clause.Slice slice) {
            return slice(rows, slice, demand.get());
        } else if (clause instanceof Clause.Match match) {
            return match.optional() ? optionalMatch(rows, match, demand.get()) : match(rows, match, demand.get());
        } else if (clause instanceof Clause.Traversal traversal) {
            return Traversals.plan(this, rows, traversal, demand.get());
        } else if (clause instanceof Clause.HeldFor held) {
            return Holding.plan(rows, held);
        } else if (clause instanceof Clause.CheapestPath cheapest) {
            return CheapestPaths.plan(
                    rows,
                    cheapest,
                    Constant.text("relationship types", cheapest.types(), cheapest.position()),
                    Constant.text("weight property", cheapest.key(), cheapest.position()),
                    Constant.valueOf("The default weight", cheapest.missing(), cheapest.position()));
        } else if (clause instanceof Clause.Components components) {
            LabelTest types = Constant.types(components);
            Clause.Links links = components.links();
            return Components.join(
                    rows,
                    types,
                    links == null ? null : ElementTests.inLinks(this, rows, links, types),
                    components.node(),
                    components.component());
        }
        return clause instanceof Clause.Call call
                ? call(rows, call, demand.get())
                : Unions.plan(this, rows, (Clause.Union) clause, demand.get());
    }

    private Rows filter(MatchPlanner.Matched rows) {
        MatchPlanner.Matched rest = FilteredJoin.plan(rows.rows(), rows.conditions(), dependencies::follows);
        return expressions().filter(rest.rows(), rest.conditions());
    }

    Rows unwind(Rows input, Expression list, Variable item) {
        Rows.Named value = expressions().lower(input, list).named("");
        Rows rows = value.rows();
        List<Node.SortKey> order = new ArrayList<>();
        if (!rows.order().singleRow()) {
            // Keeps each list's items together without giving every item a copy of the list.
            Rows.Named fingerprint = rows.name(new Operate(Operation.FINGERPRINT, new Read(value.variable())), "");
            rows = fingerprint.rows();
            order.add(new Node.SortKey(fingerprint.variable(), false));
        }
        Variable position = catalog.fresh("position", Type.INTEGER);
        order.add(new Node.SortKey(position, false));
        Variable unwound = catalog.isId(item) ? catalog.fresh("", Type.ANY) : item;
        rows = rows.with(rows.plan().unwind(value.variable(), unwound, position))
                .with(rows.order().then(order).ofSingleRow(false));
        return catalog.isId(item) ? expressions().let(rows, item, new Read(unwound)) : rows;
    }

    private Rows orderBy(Rows input, Clause.OrderBy clause) {
        Rows rows = input;
        List<Node.SortKey> order = new ArrayList<>();
        for (Clause.SortItem item : clause.items()) {
            Rows.Named key = expressions().identity(rows, item.key());
            rows = key.rows();
            order.add(new Node.SortKey(key.variable(), item.descending()));
        }
        order.addAll(rows.order().loose() ? List.of() : rows.order().keys());
        return rows.with(new Rows.Order(order, false, rows.order().singleRow()));
    }

    private static Rows slice(Rows input, Clause.Slice slice, Demand demand) {
        long skip = Constant.count("SKIP", slice.skip(), slice.position());
        long limit = Constant.count("LIMIT", slice.limit(), slice.position());
        Rows rows = limit <= Ranking.MOST_ROWS && input.nesting().keys().isEmpty()
                ? input.withoutNodeFields(field -> true)
                : input;
        Set<Node.SortKey> order = new LinkedHashSet<>(rows.order().keys());
        demand.tieBreakers().stream()
                .filter(rows::has)
                .forEach(variable -> order.add(new Node.SortKey(variable, false)));
        return rows.with(rows.plan().top(new Node.Top(rows.nesting().keys(), List.copyOf(order), skip, limit)))
                .with(rows.order().ofSingleRow(rows.order().singleRow() || limit <= 1));
    }

    private Rows match(Rows input, Clause.Match written, Demand demand) {
        Clause.Match match = new ElementTests(this, input, written).whereNeeded();
        return Stream.concat(Stream.of(match), new ElementTests(this, input, match).whereAllowed().stream())
                .map(way -> matchWithLateHubs(input, way, demand))
                .min(Comparator.comparingDouble(way -> way.costOver(input)))
                .orElseThrow();
    }

    private Rows matchWithLateHubs(Rows input, Clause.Match match, Demand demand) {
        Rows early = matchEarly(input, match, demand);
        return LateHubFields.plan(this, input, match, demand, early).orElse(early);
    }

    /** With each condition tested as soon as it can be. */
    Rows matchEarly(Rows input, Clause.Match match, Demand demand) {
        Rows asWritten = matchAsWritten(input, match, demand);
        return Streams.concat(
                        ClosingPredicates.plan(
                                input, match, demand, (whole, wanted) -> matchAsWritten(input, whole, wanted))
                                .stream(),
                        ClosingPredicates.planNegated(input, match, demand, part -> matchEarly(input, part, demand))
                                .stream(),
                        Disjunctions.plan(input, match, demand, side -> matchAsWritten(input, side, demand)).stream(),
                        EqualPairs.of(input, match)
                                .map(split -> matchAsWritten(
                                        matchAsWritten(input, split.nodes(), demand.before(List.of(split.rest()))),
                                        split.rest(),
                                        demand)))
                .filter(closed -> closed.costOver(input) < WORTH_CLOSING * asWritten.costOver(input))
                .min(Comparator.comparingDouble(closed -> closed.costOver(input)))
                .orElse(asWritten);
    }

    private Rows matchAsWritten(Rows input, Clause.Match match, Demand demand) {
        // What is read of the ends of a relationship that the rows have is a plain value, by which a node can be
        // sought.
        Map<Expression, Variable> ofEnds = new LinkedHashMap<>();
        Expression where = Expressions.rewrite(
                match.where(),
                part -> isPropertyOfEnd(part, input)
                        ? new Read(ofEnds.computeIfAbsent(part, unused -> catalog.fresh("", Type.STORED)))
                        : part);
        Rows named = input;
        for (Map.Entry<Expression, Variable> property : ofEnds.entrySet()) {
            named = expressions().let(named, property.getValue(), property.getKey());
        }
        Rows rows = named;
        MatchPlanner.Matched matched = MatchPlanner.plan(
                rows,
                ofEnds.isEmpty() ? match : match.withWhere(where),
                demand,
                test -> collected.isSearchedBy(rows, test));
        return expressions().filter(matched.rows(), matched.conditions());
    }

    private static boolean isPropertyOfEnd(Expression expression, Rows rows) {
        return expression instanceof Expression.Property property
                && property.target() instanceof Expression.Call end
                && GraphAccess.isEndpoint(end)
                && end.arguments().get(0) instanceof Read read
                && read.variable().type().equals(Type.RELATIONSHIP)
                && rows.has(read.variable());
    }

    private Rows optionalMatch(Rows rows, Clause.Match match, Demand demand) {
        return (rows.target().fast() ? OptionalHops.plan(rows, match) : Optional.<Rows>empty())
                .orElseGet(() -> applyOptional(rows, match, demand));
    }

    /** Whether there was a match is told by a constant, so that matches which are only counted or missed can merge. */
    private Rows applyOptional(Rows rows, Clause.Match match, Demand demand) {
        Correlation correlation = new Correlation(this, rows, Clauses.expressions(List.of(match)));
        List<Variable> added = match.variables().stream()
                .filter(variable -> !rows.has(variable))
                .toList();
        Variable matched = catalog.fresh("matched", Type.BOOLEAN);
        Demand wanted = (demand.use() == Demand.Use.SET ? demand : demand.indirectly())
                .besideNullTestsOf(added.stream()
                        .filter(variable -> variable.type().isEntity())
                        .toList());
        Rows joined = correlation.joinRows(
                match(correlation.inner(), match, wanted).let(matched, Expression.TRUE),
                "optional",
                true,
                Stream.concat(added.stream(), Stream.of(matched)).toList());
        return joined.with(joined.facts().withPresence(added, matched));
    }

    private Rows call(Rows rows, Clause.Call call, Demand demand) {
        Correlation correlation = new Correlation(this, rows, Clauses.expressions(List.of(call)));
        Rows body = plan(correlation.inner(), call.body(), Demand.of(demand.use(), call.results()));
        dependencies.forget(call.optional() ? call.results() : List.of());
        return correlation.joinRows(body, call.optional() ? "optional call" : "call", call.optional(), call.results());
    }
}
