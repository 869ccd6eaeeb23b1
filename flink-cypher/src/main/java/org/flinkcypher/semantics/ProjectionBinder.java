package org.flinkcypher.semantics;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.QueryBinder.Role;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.AtomContext;
import org.flinkcypher.syntax.grammar.CypherParser.ExpressionContext;
import org.flinkcypher.syntax.grammar.CypherParser.GroupingContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapProjectionContext;
import org.flinkcypher.syntax.grammar.CypherParser.ProjectionContext;
import org.flinkcypher.syntax.grammar.CypherParser.ProjectionItemContext;
import org.flinkcypher.syntax.grammar.CypherParser.ReadContext;
import org.flinkcypher.syntax.grammar.CypherParser.ReturnClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.WithClauseContext;

/**
 * Lowers one {@code WITH} or {@code RETURN}.
 *
 * <pre>
 * Before: WITH a.x AS k, count(*) + 1 AS c ORDER BY c LIMIT 3 WHERE c > 1
 * After:  Let k = a.x; Aggregate [k] n = count(*); Let c = n + 1; OrderBy c; Slice 0, 3; Filter c > 1
 * </pre>
 */
final class ProjectionBinder {
    private record Item(String name, Expression value, boolean aggregating, ParserRuleContext place) {}

    private final SymbolTable symbols;
    private final Scope input;
    private final List<Clause> clauses;
    private final Aggregations aggregations;

    /** The variable that holds each item without an aggregate: the grouping keys, where rows are grouped. */
    private final Map<Expression, Variable> keys = new HashMap<>();

    /** The same for all items by their text, since two subqueries are never equal once bound. */
    private final Map<List<String>, Variable> columnsByText = new HashMap<>();

    /** The aggregates that a {@code DISTINCT} after {@code GROUP BY} has left behind. */
    private final Set<Variable> dropped = new HashSet<>();

    private Scope output;
    private boolean grouped;
    /** Whether {@code GROUP BY} lists the keys. */
    private boolean namesKeys;

    ProjectionBinder(SymbolTable symbols, Scope input, List<Clause> clauses) {
        this.symbols = symbols;
        this.input = input;
        this.output = input;
        this.clauses = clauses;
        this.aggregations = new Aggregations(symbols, input);
    }

    List<Query.Column> with(WithClauseContext with) {
        List<Query.Column> columns = project(with.projection(), items(with.projection(), true));
        if (with.where() != null) {
            ExpressionContext condition = with.where().expression();
            clauses.add(new Clause.Filter(afterGrouping(
                    new ExpressionBinder(symbols, output).condition(condition, "WHERE"), false, condition)));
        }
        return columns;
    }

    List<Query.Column> returning(ReturnClauseContext clause, Role role) {
        List<Item> items = items(clause.projection(), role == Role.CALL || role == Role.PASSING);
        if (items.isEmpty() && role != Role.EXISTS && role != Role.COUNT) {
            throw Faults.at(ErrorCode.INVALID_CLAUSE, clause, "RETURN * has no variables to return");
        }
        return project(clause.projection(), items);
    }

    private List<Item> items(ProjectionContext projection, boolean needNames) {
        List<Item> items = new ArrayList<>();
        for (ProjectionItemContext item : projection.projectionItem()) {
            int callsBefore = aggregations.calls();
            Expression value = new ExpressionBinder(symbols, input, aggregations).bind(item.expression());
            items.add(new Item(name(item, value, needNames), value, aggregations.calls() > callsBefore, item));
        }
        Set<String> names = new HashSet<>();
        for (Item item : items) {
            if (!names.add(item.name())) {
                throw Faults.at(
                        ErrorCode.DUPLICATE_NAME, item.place(), "Two columns are named " + Faults.quoted(item.name()));
            }
            Variable outer = input.outer().get(item.name());
            if (outer != null && !item.value().equals(new Read(outer))) {
                throw Faults.at(
                        ErrorCode.DUPLICATE_NAME,
                        item.place(),
                        "Variable " + Faults.quoted(item.name()) + " is already declared outside the subquery");
            }
        }
        if (projection.STAR() != null) {
            items.addAll(
                    0,
                    new TreeMap<>(input.own())
                            .entrySet().stream()
                                    .filter(entry -> !names.contains(entry.getKey()))
                                    .map(entry ->
                                            new Item(entry.getKey(), new Read(entry.getValue()), false, projection))
                                    .toList());
        }
        return items;
    }

    private String name(ProjectionItemContext item, Expression value, boolean needed) {
        if (item.name() != null) {
            return Tokens.name(item.name());
        }
        ExpressionContext written = item.expression();
        AtomContext atom = Tokens.loneAtom(written);
        if (atom instanceof MapProjectionContext projection) {
            return Tokens.name(projection.variable());
        }
        if (atom instanceof ReadContext && value instanceof Read) {
            return Tokens.name(atom);
        }
        if (needed) {
            throw Faults.at(ErrorCode.INVALID_CLAUSE, item, "This expression needs a name: add AS and one");
        }
        return Tokens.source(written);
    }

    private List<Query.Column> project(ProjectionContext projection, List<Item> items) {
        List<Clause.Aggregation> aggregates = aggregations.close();
        GroupingContext grouping = projection.grouping();
        namesKeys = grouping != null && grouping.ALL() == null;
        grouped = !aggregates.isEmpty() || projection.DISTINCT() != null || grouping != null;
        Map<String, Variable> variables = new HashMap<>();
        Set<Variable> keyVariables = new LinkedHashSet<>();
        List<Item> keyItems = namesKeys
                ? grouping.expression().stream()
                        .map(key -> keyItem(key, items))
                        .distinct()
                        .toList()
                : items.stream().filter(item -> !item.aggregating()).toList();
        for (Item item : keyItems) {
            Variable key = let(item, item.value());
            keys.putIfAbsent(item.value(), key);
            keyVariables.add(key);
            if (items.contains(item)) {
                variables.put(item.name(), key);
            }
        }
        if (grouped) {
            if (items.isEmpty()) {
                keyVariables.add(let(new Item("", Expression.TRUE, false, projection), Expression.TRUE));
            }
            // The one group of GROUP BY () is there even without rows, as that of an aggregate is.
            clauses.add(new Clause.Aggregate(
                    List.copyOf(keyVariables),
                    keyVariables.isEmpty() && aggregates.isEmpty()
                            ? List.of(new Clause.Aggregation(
                                    symbols.variable("", Type.INTEGER, projection),
                                    AggregateFunction.COUNT,
                                    false,
                                    List.of()))
                            : aggregates));
            symbols.noteKeys(keyVariables);
        }
        List<Query.Column> columns = new ArrayList<>();
        for (Item item : items) {
            Variable variable = variables.computeIfAbsent(
                    item.name(), name -> let(item, afterGrouping(item.value(), true, item.place())));
            columns.add(new Query.Column(item.name(), variable));
        }
        List<Variable> shown =
                columns.stream().map(Query.Column::variable).distinct().toList();
        if (projection.DISTINCT() != null && !shown.containsAll(keyVariables)) {
            clauses.add(new Clause.Aggregate(shown, List.of()));
            symbols.noteKeys(shown);
            keys.clear();
            Streams.forEachPair(
                    items.stream(), columns.stream(), (item, column) -> keys.put(item.value(), column.variable()));
            aggregates.forEach(aggregate -> dropped.add(aggregate.result()));
            dropped.removeAll(shown);
        }
        output = input.with(columns);
        noteTexts(items, columns);
        Paging.bind(projection.paging(), this::sortKey, new ExpressionBinder(symbols, output), clauses);
        return List.copyOf(columns);
    }

    /** The item that a key of {@code GROUP BY} names or repeats, or else one that is not shown. */
    private Item keyItem(ExpressionContext key, List<Item> items) {
        Item found = items.stream()
                .filter(item -> Tokens.loneAtom(key) instanceof ReadContext alias
                        && item.name().equals(Tokens.name(alias)))
                .findFirst()
                .or(() -> items.stream()
                        .filter(item -> item.place() instanceof ProjectionItemContext written
                                && Tokens.words(written.expression()).equals(Tokens.words(key)))
                        .findFirst())
                .orElseGet(
                        () -> new Item(Tokens.source(key), new ExpressionBinder(symbols, input).bind(key), false, key));
        if (found.aggregating()) {
            throw Faults.at(ErrorCode.INVALID_AGGREGATION, key, "GROUP BY cannot name an aggregate");
        }
        return found;
    }

    private Variable let(Item item, Expression value) {
        if (value instanceof Read read) {
            return read.variable();
        }
        Type type = Types.of(value);
        Variable variable = symbols.variable(item.name(), type, item.place());
        clauses.add(new Clause.Let(variable, value));
        return variable;
    }

    /** A sort key that repeats an item means that item, even where an alias has taken one of its variables' names. */
    private void noteTexts(List<Item> items, List<Query.Column> columns) {
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i).place() instanceof ProjectionItemContext item
                    && !(Tokens.loneAtom(item.expression()) instanceof ReadContext)) {
                columnsByText.put(
                        Tokens.words(item.expression()), columns.get(i).variable());
            }
        }
    }

    private Expression sortKey(ExpressionContext written) {
        Variable column = columnsByText.get(Tokens.words(written));
        if (column != null) {
            return new Read(column);
        }
        int callsBefore = aggregations.calls();
        Expression key = new ExpressionBinder(symbols, output, aggregations).bind(written);
        return afterGrouping(key, aggregations.calls() > callsBefore, written);
    }

    /** Rewrites an expression to read the grouping keys, since nothing else of the input is left. */
    private Expression afterGrouping(Expression expression, boolean aggregating, ParserRuleContext place) {
        if (!grouped) {
            return expression;
        }
        Expression rewritten = overKeys(expression, aggregating && !namesKeys);
        Set<Variable> read = Expressions.variables(rewritten);
        if (!Collections.disjoint(read, dropped)) {
            throw Faults.at(
                    ErrorCode.INVALID_AGGREGATION, place, "After DISTINCT, only the listed columns can be read");
        }
        new TreeMap<>(input.own()).forEach((name, variable) -> {
            if (read.contains(variable)
                    && !keys.containsValue(variable)
                    && !input.outer().containsValue(variable)) {
                throw Faults.at(
                        ErrorCode.INVALID_AGGREGATION,
                        place,
                        namesKeys
                                ? "Variable " + Faults.quoted(name)
                                        + " is read outside an aggregate and the keys of GROUP BY"
                                : aggregating
                                        ? "This expression mixes an aggregate with " + Faults.quoted(name)
                                                + ", which is not a grouping key. Compute the key in a WITH first"
                                        : "Variable " + Faults.quoted(name)
                                                + " cannot be read after DISTINCT or an aggregate: only the listed columns can");
            }
        });
        return rewritten;
    }

    /** Beside an aggregate, openCypher recognises a key only if it is a variable or a property. */
    private Expression overKeys(Expression expression, boolean propertiesOnly) {
        Variable key = keys.get(expression);
        boolean recognised = !propertiesOnly || expression instanceof Expression.Property;
        if (key != null && recognised && !Expressions.variables(expression).isEmpty()) {
            return new Read(key);
        }
        return symbols.mapChildren(expression, child -> overKeys(child, propertiesOnly));
    }
}
