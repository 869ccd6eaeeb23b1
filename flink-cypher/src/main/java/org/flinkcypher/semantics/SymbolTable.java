package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;

/**
 * What binding records across a whole query: its variables, parameters and positions. It also holds the limits that
 * keep every later stage, all of which recurse over expressions and clauses, within its stack.
 */
final class SymbolTable {
    static final int MAX_DEPTH = 200;
    static final int MAX_CLAUSES = 200;
    static final int MAX_VARIABLES = 1000;

    private final Map<String, Position> parameters = new LinkedHashMap<>();
    private final IdentityHashMap<Expression, Position> positions = new IdentityHashMap<>();
    private final IdentityHashMap<Expression, Position> patternsAsValues = new IdentityHashMap<>();
    private final List<Variable> variables = new ArrayList<>();
    private final Set<Variable> keys = new HashSet<>();
    private int clauses;
    private int depth;

    Variable variable(String name, Type type, ParserRuleContext place) {
        if (variables.size() == MAX_VARIABLES) {
            throw Faults.at(
                    ErrorCode.QUERY_TOO_LARGE,
                    place,
                    "The query has more than " + MAX_VARIABLES + " variables, pattern elements and columns");
        }
        Variable variable = new Variable(variables.size(), name, type);
        variables.add(variable);
        positions.put(new Expression.Read(variable), Tokens.position(place));
        return variable;
    }

    int variableCount() {
        return variables.size();
    }

    Set<Variable> variablesSince(int count) {
        return new HashSet<>(variables.subList(count, variables.size()));
    }

    /** Notes variables that tell rows apart, as grouping keys and unwound items do. */
    void noteKeys(Collection<Variable> more) {
        keys.addAll(more);
    }

    /** Whether a variable says which row it is in, and not what is true of that row for now. */
    boolean identifiesRow(Variable variable) {
        return variable.type().isEntity()
                || variable.type().equals(Type.PATH)
                || variable.type().equals(Type.listOf(Type.RELATIONSHIP))
                || keys.contains(variable);
    }

    void countClause(ParserRuleContext place) {
        if (++clauses > MAX_CLAUSES) {
            throw Faults.at(
                    ErrorCode.QUERY_TOO_LARGE,
                    place,
                    "The query has more than " + MAX_CLAUSES + " clauses and subqueries");
        }
    }

    /** Binds operands that will stand up to {@code levels} operators below this place. */
    Expression below(int levels, ParserRuleContext place, Supplier<Expression> binding) {
        depth += levels;
        if (depth > MAX_DEPTH) {
            throw Faults.at(
                    ErrorCode.QUERY_TOO_LARGE, place, "The expression is more than " + MAX_DEPTH + " operators deep");
        }
        Expression bound = binding.get();
        depth -= levels;
        return bound;
    }

    Expression parameter(String name, ParserRuleContext place) {
        parameters.putIfAbsent(name, Tokens.position(place));
        return new Expression.Parameter(name);
    }

    Expression placed(Expression expression, ParserRuleContext place) {
        Position position = Tokens.position(place);
        Expression placed = new Origin(position).give(expression);
        positions.put(placed, position);
        return placed;
    }

    /** {@link Expressions#mapChildren}, keeping the position. */
    Expression mapChildren(Expression expression, UnaryOperator<Expression> change) {
        Expression changed = Expressions.mapChildren(expression, change);
        Position position = positions.get(expression);
        if (position != null) {
            positions.put(changed, position);
        }
        return changed;
    }

    /** Notes a bare pattern, which is an error unless {@link #usedAsCondition} follows. */
    Expression barePattern(Expression exists, ParserRuleContext place) {
        patternsAsValues.put(exists, Tokens.position(place));
        return exists;
    }

    /** Returns whether the condition is a bare pattern. */
    boolean usedAsCondition(Expression condition) {
        if (condition instanceof Expression.Case choice) {
            choice.results().forEach(this::usedAsCondition);
            usedAsCondition(choice.otherwise());
        }
        return patternsAsValues.remove(condition) != null;
    }

    void refuseIfPattern(Expression value) {
        Position position = patternsAsValues.get(value);
        if (position != null) {
            throw patternAsValue(position);
        }
    }

    private static QueryException patternAsValue(Position position) {
        return new QueryException(
                ErrorCode.INVALID_PATTERN,
                "A pattern can stand only where a condition does. For a value, write EXISTS { pattern }, "
                        + "COUNT { pattern } or [p = pattern | p]",
                position);
    }

    Query finish(Body body) {
        if (!patternsAsValues.isEmpty()) {
            throw patternAsValue(Collections.min(patternsAsValues.values(), Position.IN_TEXT));
        }
        return new Query(
                body.clauses(),
                body.columns(),
                variables.size(),
                Collections.unmodifiableMap(parameters),
                Collections.unmodifiableMap(positions));
    }
}
