package org.flinkcypher.ir;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression.Read;

/** Walks clauses. */
public final class Clauses {
    private Clauses() {}

    /** The clauses' expressions, nested clauses included. A variable that is matched or passed on counts as read. */
    public static List<Expression> expressions(List<Clause> clauses) {
        List<Expression> found = new ArrayList<>();
        mapExpressions(clauses, expression -> {
            found.add(expression);
            return expression;
        });
        return found;
    }

    /** The same clauses with each of {@link #expressions} changed. */
    public static List<Clause> mapExpressions(List<Clause> clauses, UnaryOperator<Expression> change) {
        return clauses.stream().map(clause -> mapExpressions(clause, change)).toList();
    }

    /** The same clauses with variables replaced, as by {@link Expressions#substitute}. */
    public static List<Clause> substitute(List<Clause> clauses, Map<Variable, ? extends Expression> replacements) {
        return mapExpressions(clauses, expression -> Expressions.substitute(expression, replacements));
    }

    /** Visits all clauses, also those of subqueries in expressions. */
    public static void walkAll(List<Clause> clauses, Consumer<Clause> visitor) {
        walk(clauses, visitor);
        expressions(clauses)
                .forEach(expression -> Expressions.walk(expression, part -> {
                    if (part instanceof Expression.Subquery subquery) {
                        walk(subquery.clauses(), visitor);
                    }
                }));
    }

    /** Visits the clauses and those of their calls and unions, but not of subqueries in expressions. */
    public static void walk(List<Clause> clauses, Consumer<Clause> visitor) {
        for (Clause clause : clauses) {
            visitor.accept(clause);
            if (clause instanceof Clause.Call call) {
                walk(call.body(), visitor);
            } else if (clause instanceof Clause.Union union) {
                union.branches().forEach(branch -> walk(branch.clauses(), visitor));
            }
        }
    }

    /** The projections from an index on, up to the first other clause. */
    public static List<Clause.Let> letsFrom(List<Clause> clauses, int index) {
        return clauses.stream()
                .skip(index)
                .takeWhile(Clause.Let.class::isInstance)
                .map(Clause.Let.class::cast)
                .toList();
    }

    public static boolean isRowWise(Clause clause) {
        return clause instanceof Clause.Let || clause instanceof Clause.Filter;
    }

    /** Whether a subquery ends with an aggregate by nothing but these outer variables. */
    public static boolean givesOneRow(List<Clause> body, List<Variable> given) {
        return Lists.reverse(body).stream()
                                .dropWhile(Clauses::isRowWise)
                                .findFirst()
                                .orElse(null)
                        instanceof Clause.Aggregate last
                && given.containsAll(last.keys());
    }

    /** Every variable that the clauses read, match or pass on. */
    public static Set<Variable> variables(List<Clause> clauses) {
        Set<Variable> variables = new LinkedHashSet<>();
        expressions(clauses).forEach(expression -> variables.addAll(Expressions.variables(expression)));
        return variables;
    }

    /** How often the query reads, matches, passes on or returns each variable. */
    public static Multiset<Variable> reads(Query query) {
        Multiset<Variable> reads = HashMultiset.create();
        query.columns().forEach(column -> reads.add(column.variable()));
        expressions(query.clauses()).forEach(expression -> Expressions.addReads(expression, reads));
        return reads;
    }

    private static Clause mapExpressions(Clause clause, UnaryOperator<Expression> change) {
        if (clause instanceof Clause.Match c) {
            List<Pattern> patterns = c.patterns().stream()
                    .map(pattern -> rename(pattern, change))
                    .toList();
            return new Clause.Match(c.optional(), patterns, change.apply(c.where()), c.position(), c.hints());
        } else if (clause instanceof Clause.Components c) {
            Clause.Links links = c.links();
            return new Clause.Components(
                    change.apply(c.types()),
                    links == null
                            ? null
                            : new Clause.Links(
                                    links.relationship(),
                                    change.apply(links.ofRelationship()),
                                    links.node(),
                                    change.apply(links.ofNode())),
                    rename(c.node(), change),
                    rename(c.component(), change),
                    c.position());
        } else if (clause instanceof Clause.CheapestPath c) {
            return new Clause.CheapestPath(
                    rename(c.start(), change),
                    rename(c.end(), change),
                    change.apply(c.types()),
                    change.apply(c.key()),
                    change.apply(c.missing()),
                    c.path(),
                    c.weight(),
                    c.position());
        } else if (clause instanceof Clause.Traversal c) {
            return new Clause.Traversal(
                    c.route().mapExpressions(change),
                    c.fromLeft(),
                    rename(c.start(), change),
                    rename(c.end(), change),
                    new Clause.Selection(
                            c.selection().kind(), change.apply(c.selection().count())),
                    c.path(),
                    c.counts(),
                    c.position());
        } else if (clause instanceof Clause.HeldFor c) {
            return new Clause.HeldFor(rename(c.keys(), change), change.apply(c.duration()), c.position());
        } else if (clause instanceof Clause.Unwind c) {
            return new Clause.Unwind(change.apply(c.list()), c.item());
        } else if (clause instanceof Clause.Let c) {
            return new Clause.Let(c.variable(), change.apply(c.value()));
        } else if (clause instanceof Clause.Filter c) {
            return new Clause.Filter(change.apply(c.predicate()));
        } else if (clause instanceof Clause.Aggregate c) {
            List<Clause.Aggregation> aggregations = c.aggregations().stream()
                    .map(a -> new Clause.Aggregation(
                            a.result(),
                            a.function(),
                            a.distinct(),
                            a.arguments().stream().map(change).toList(),
                            a.limit()))
                    .toList();
            return new Clause.Aggregate(rename(c.keys(), change), aggregations);
        } else if (clause instanceof Clause.OrderBy c) {
            return new Clause.OrderBy(c.items().stream()
                    .map(item -> new Clause.SortItem(change.apply(item.key()), item.descending()))
                    .toList());
        } else if (clause instanceof Clause.Slice c) {
            return new Clause.Slice(change.apply(c.skip()), change.apply(c.limit()), c.position());
        } else if (clause instanceof Clause.Call c) {
            return new Clause.Call(c.optional(), mapExpressions(c.body(), change), rename(c.results(), change));
        }
        Clause.Union union = (Clause.Union) clause;
        List<Clause.Branch> branches = union.branches().stream()
                .map(b -> new Clause.Branch(mapExpressions(b.clauses(), change), rename(b.results(), change)))
                .toList();
        return new Clause.Union(branches, union.results());
    }

    private static Pattern rename(Pattern pattern, UnaryOperator<Expression> change) {
        return new Pattern(
                pattern.path(),
                pattern.selector(),
                pattern.nodes().stream()
                        .map(node -> new Pattern.Node(rename(node.variable(), change), node.labels()))
                        .toList(),
                pattern.hops().stream()
                        .map(hop -> new Pattern.Hop(
                                rename(hop.variable(), change), hop.types(), hop.direction(), hop.length()))
                        .toList(),
                pattern.scope());
    }

    private static List<Variable> rename(List<Variable> variables, UnaryOperator<Expression> change) {
        return variables.stream().map(variable -> rename(variable, change)).toList();
    }

    private static Variable rename(Variable variable, UnaryOperator<Expression> change) {
        return change.apply(new Read(variable)) instanceof Read read ? read.variable() : variable;
    }
}
