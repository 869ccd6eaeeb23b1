package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;

/** The clauses that one {@code MATCH} is becoming. Each of its conditions goes into the first that has its variables. */
final class MatchSteps {
    private final SymbolTable symbols;
    private final ParserRuleContext place;
    private final List<Clause> clauses;
    private final Set<Variable> unbound;
    private final List<Expression> pending = new ArrayList<>();
    private final List<Pattern> patterns = new ArrayList<>();
    private final Map<Variable, Expression> definitions = new LinkedHashMap<>();

    /** @param declared the variables that the match brings */
    MatchSteps(SymbolTable symbols, Set<Variable> declared, ParserRuleContext place, List<Clause> clauses) {
        this.symbols = symbols;
        this.unbound = declared;
        this.place = place;
        this.clauses = clauses;
    }

    Variable fresh(Type type) {
        return symbols.variable("", type, place);
    }

    void require(List<Expression> conjuncts) {
        pending.addAll(conjuncts);
    }

    List<Expression> pending() {
        return List.copyOf(pending);
    }

    /** Takes the conditions that a step will see to. One that draws a random value is for the whole match. */
    List<Expression> take(Predicate<Expression> test) {
        List<Expression> taken = pending.stream()
                .filter(test)
                .filter(condition -> !Expressions.contains(condition, Aggregations::isRandom))
                .toList();
        pending.removeAll(taken);
        return taken;
    }

    boolean isBound(Variable variable) {
        return !unbound.contains(variable);
    }

    /** Whether an expression reads only what is bound, and these variables. */
    boolean canRead(Expression expression, Collection<Variable> more) {
        return Expressions.variables(expression).stream()
                .allMatch(variable -> isBound(variable) || more.contains(variable));
    }

    /** Patterns that are added before the next {@link #flush} are matched together, and share no relationship. */
    void add(Pattern pattern) {
        patterns.add(pattern);
        unbound.removeAll(pattern.variables());
    }

    void add(Clause.Traversal traversal) {
        clauses.add(traversal);
        unbound.removeAll(List.of(traversal.end(), traversal.path()));
    }

    /** Gives a variable its value after the patterns so far, unless something else has bound it. */
    void define(Variable variable, Expression value) {
        if (!isBound(variable)) {
            definitions.put(variable, value);
        }
    }

    /** Requires that no relationship in some lists is in the others. */
    void keepApart(List<Expression> lists, List<Expression> others) {
        if (!lists.isEmpty() && !others.isEmpty()) {
            Variable item = fresh(Type.RELATIONSHIP);
            pending.add(new Quantified(
                    Quantifier.NONE,
                    item,
                    concatenation(lists),
                    new Operate(Operation.IN, new Read(item), concatenation(others))));
        }
    }

    static Expression concatenation(List<Expression> lists) {
        return lists.stream()
                .reduce((left, right) -> new Operate(Operation.ADD, left, right))
                .orElse(new Operate(Operation.LIST));
    }

    void flush() {
        if (!patterns.isEmpty()) {
            clauses.add(new Clause.Match(
                    false,
                    List.copyOf(patterns),
                    Expressions.and(take(test -> canRead(test, List.of()))),
                    Tokens.position(place)));
            patterns.clear();
        }
        definitions.forEach((variable, value) -> clauses.add(new Clause.Let(variable, value)));
        unbound.removeAll(definitions.keySet());
        definitions.clear();
        filter(take(test -> canRead(test, List.of())));
    }

    void finish() {
        flush();
        filter(pending);
    }

    private void filter(List<Expression> conjuncts) {
        if (!conjuncts.isEmpty()) {
            clauses.add(new Clause.Filter(Expressions.and(conjuncts)));
        }
    }
}
