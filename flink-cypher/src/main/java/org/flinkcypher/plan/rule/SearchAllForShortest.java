package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.error.Position;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Variables;

/**
 * Finds the shortest path that meets a condition which the search itself cannot test, such as one with a subquery on two nodes.
 *
 * <pre>
 * Before: MATCH p = shortestPath((a)-[*]-(b)) WHERE c(p)
 * After:  MATCH (a), (b) CALL (a, b) { MATCH p = (a)-[*]-(b) WHERE c(p) RETURN p ORDER BY length(p) LIMIT 1 }
 * </pre>
 */
final class SearchAllForShortest implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (clauses.get(index) instanceof Clause.Match match) {
            List<Clause> searches = split(match, surroundings);
            if (searches.size() > 1) {
                return Rule.splice(
                        clauses,
                        index,
                        index + 1,
                        match.optional() ? List.of(new Clause.Call(true, searches, match.variables())) : searches);
            }
        }
        return Optional.empty();
    }

    private static List<Clause> split(Clause.Match match, Surroundings surroundings) {
        Variables variables = surroundings.variables();
        List<Expression> conditions = Expressions.conjuncts(match.where());
        Set<Variable> elements = Set.copyOf(match.variables());
        for (Pattern pattern : match.patterns()) {
            if (pattern.selector() == Pattern.Selector.ALL) {
                continue;
            }
            PathConditions path = new PathConditions(pattern, pattern.hops().get(0), variables);
            List<Expression> onPath = conditions.stream().filter(path::isReadBy).toList();
            Predicate<Variable> known = variable -> !elements.contains(variable)
                    || pattern.nodes().stream().anyMatch(node -> node.variable().equals(variable));
            Pattern.Length length = pattern.hops().get(0).length();
            boolean mayBeEmpty = length != null && length.min() == 0;
            if (onPath.stream()
                    .map(condition -> pattern.isOneVariableLength() && condition instanceof Quantified each
                            ? asSearched(each, path, surroundings)
                            : condition)
                    .filter(condition -> path.needsWholePath(condition, known))
                    .allMatch(condition -> !mayBeEmpty && path.isTestableOnPath(condition, known))) {
                continue;
            }
            List<Pattern> others = new ArrayList<>(match.patterns());
            others.remove(pattern);
            pattern.nodes().forEach(node -> others.add(Pattern.of(node)));
            List<Expression> rest =
                    conditions.stream().filter(c -> !onPath.contains(c)).toList();
            List<Clause> clauses = new ArrayList<>(
                    split(new Clause.Match(false, others, Expressions.and(rest), match.position()), surroundings));
            clauses.add(search(pattern, onPath, match.position(), variables));
            return clauses;
        }
        return List.of(new Clause.Match(false, match.patterns(), match.where(), match.position()));
    }

    /** Leaves out what a search reads from the derived fields of its steps. */
    private static Expression asSearched(Quantified each, PathConditions path, Surroundings surroundings) {
        return path.ofEachNode(each)
                .filter(test -> surroundings.readsOnly(test, each.item()))
                .map(test -> Expression.TRUE)
                .or(() -> StepConditions.lessClock(each))
                .<Expression>map(each::withPredicate)
                .filter(plain -> path.holdsStepByStep(plain)
                        || path.forEachStep(plain, read -> false).isPresent())
                .orElse(each);
    }

    private static Clause search(Pattern pattern, List<Expression> onPath, Position position, Variables variables) {
        Pattern.Hop hop = pattern.hops().get(0);
        Variable path = pattern.path() != null ? pattern.path() : variables.fresh("", Type.PATH);
        Variable trail = variables.fresh("", Type.PATH);
        Variable steps = variables.fresh("", hop.variable().type());
        Variable length = variables.fresh("length", Type.INTEGER);
        List<Expression> conditions = new ArrayList<>();
        onPath.forEach(condition -> conditions.add(
                Expressions.substitute(condition, Map.of(path, new Read(trail), hop.variable(), new Read(steps)))));
        if (hop.length() != null && hop.length().min() > 0) {
            conditions.add(new Operate(
                    Operation.NOT_EQUAL,
                    new Read(pattern.nodes().get(0).variable()),
                    new Read(pattern.nodes().get(1).variable())));
        }
        Pattern trails = new Pattern(
                trail,
                Pattern.Selector.ALL,
                pattern.nodes(),
                List.of(new Pattern.Hop(steps, hop.types(), hop.direction(), hop.length())));
        List<Clause> body = new ArrayList<>(List.of(
                new Clause.Match(false, List.of(trails), Expressions.and(conditions), position),
                new Clause.Let(length, new Expression.Call("length", new Read(trail)))));
        List<Clause> shortest = List.of(
                new Clause.OrderBy(List.of(new Clause.SortItem(new Read(length), false))),
                new Clause.Slice(new Literal(0L), new Literal(1L), position));
        if (pattern.selector() == Pattern.Selector.SHORTEST) {
            body.addAll(shortest);
            body.add(new Clause.Let(path, new Read(trail)));
        } else {
            Variable ties = variables.fresh("", Type.listOf(Type.PATH));
            body.add(new Clause.Aggregate(
                    List.of(length),
                    List.of(new Clause.Aggregation(ties, AggregateFunction.COLLECT, false, List.of(new Read(trail))))));
            body.addAll(shortest);
            body.add(new Clause.Unwind(new Read(ties), path));
        }
        body.add(new Clause.Let(hop.variable(), new Expression.Call("relationships", new Read(path))));
        return new Clause.Call(false, body, List.of(path, hop.variable()));
    }
}
