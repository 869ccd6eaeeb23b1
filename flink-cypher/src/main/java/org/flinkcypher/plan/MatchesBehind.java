package org.flinkcypher.plan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.error.Position;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.PathValue;

/**
 * Turns a query into one for the nodes and relationships behind some of its rows, as {@link OneOff.Why} describes.
 *
 * <pre>
 * Before: MATCH (a)-[t]->(b) RETURN a.name, count(*)       one grouping left out, for the key ['Ada']
 * After:  MATCH (a)-[t]->(b) WHERE a.name = 'Ada' RETURN null, a, t, b LIMIT 200
 * </pre>
 */
final class MatchesBehind {
    private static final long MOST_MATCHES = 200;
    private static final Position NOWHERE = new Position(1, 1);

    private MatchesBehind() {}

    static Query of(Query query, OneOff.Why why) {
        List<Clause> all = query.clauses();
        int end = all.size();
        for (int left = why.groupings(); left > 0; left--) {
            end = groupingBefore(all, end);
        }
        List<Variable> compared = end == all.size()
                ? Lists.transform(query.columns(), Query.Column::variable)
                : ((Clause.Aggregate) all.get(end)).keys();
        int grouping = groupingBefore(all, end);
        List<Variable> keys = grouping < 0 ? List.of() : ((Clause.Aggregate) all.get(grouping)).keys();

        List<Clause> clauses = new ArrayList<>(all.subList(0, grouping + 1));
        Set<Variable> shown = new LinkedHashSet<>(keys);
        for (Clause clause : all.subList(grouping + 1, end)) {
            clauses.add(end < all.size() && clause instanceof Clause.Match match ? withOneTrail(match) : clause);
            shown.addAll(matchedBy(clause));
        }
        shown.removeIf(variable -> !variable.type().mayHoldEntity());
        Variable next = new Variable(query.variableCount(), "keys", Type.ANY);
        clauses.add(new Clause.Filter(why.wanted().stream()
                .map(values -> allEqual(compared, values))
                .reduce((one, other) -> new Operate(Operation.OR, one, other))
                .orElse(Expression.FALSE)));
        clauses.add(new Clause.Slice(new Literal(0L), new Literal(MOST_MATCHES), NOWHERE));
        clauses.add(new Clause.Let(
                next,
                grouping < 0
                        ? Expression.NULL
                        : new Operate(
                                Operation.LIST,
                                keys.stream().<Expression>map(Read::new).toList())));

        List<Query.Column> columns = new ArrayList<>(List.of(new Query.Column(next.name(), next)));
        shown.forEach(variable -> columns.add(new Query.Column("match " + columns.size(), variable)));
        return new Query(clauses, columns, query.variableCount() + 1, query.parameters(), query.positions());
    }

    private static int groupingBefore(List<Clause> clauses, int end) {
        int index = end - 1;
        while (index >= 0 && !(clauses.get(index) instanceof Clause.Aggregate)) {
            index--;
        }
        return index;
    }

    private static List<Variable> matchedBy(Clause clause) {
        if (clause instanceof Clause.Match match) {
            return match.variables();
        } else if (clause instanceof Clause.Components components) {
            return List.of(components.node(), components.component());
        } else if (clause instanceof Clause.CheapestPath path) {
            return List.of(path.path());
        } else if (clause instanceof Clause.Call call) {
            return call.results();
        }
        return clause instanceof Clause.Union union ? union.results() : List.of();
    }

    /** That one node reaches another is shown by a shortest path, where all trails may be too many to list. */
    private static Clause.Match withOneTrail(Clause.Match match) {
        List<Pattern> patterns = match.patterns().stream()
                .map(pattern -> isReachability(pattern) && match.patterns().size() == 1
                        ? new Pattern(null, Pattern.Selector.SHORTEST, pattern.nodes(), pattern.hops(), pattern.scope())
                        : pattern)
                .toList();
        return new Clause.Match(match.optional(), patterns, match.where(), match.position());
    }

    private static boolean isReachability(Pattern pattern) {
        Pattern.Length length =
                pattern.hops().size() == 1 ? pattern.hops().get(0).length() : null;
        return length != null
                && length.min() <= 1
                && length.max() == Pattern.Length.UNBOUNDED
                && pattern.selector() == Pattern.Selector.ALL
                && pattern.path() == null
                && pattern.hops().get(0).variable().name().isEmpty()
                && !pattern.nodes()
                        .get(0)
                        .variable()
                        .equals(pattern.nodes().get(1).variable());
    }

    /** A value that no comparison finds again, such as NaN, leaves its variable open. */
    private static Expression allEqual(List<Variable> variables, List<Object> values) {
        List<Expression> tests = new ArrayList<>();
        for (int i = 0; i < variables.size(); i++) {
            Object value = values.get(i);
            Expression read = new Read(variables.get(i));
            if (value == null) {
                tests.add(new Operate(Operation.IS_NULL, read));
            } else if (value instanceof Entity entity && variables.get(i).type().isEntity()) {
                tests.add(new Operate(Operation.EQUAL, new Expression.Call("id", read), new Literal(entity.id())));
            } else if (Equality.joinKey(value) != null && !(value instanceof PathValue)) {
                tests.add(new Operate(Operation.EQUAL, read, new Literal(value)));
            }
        }
        return Expressions.and(tests);
    }
}
