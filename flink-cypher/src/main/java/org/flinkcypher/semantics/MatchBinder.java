package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.grammar.CypherParser.PatternContext;
import org.flinkcypher.syntax.grammar.CypherParser.PatternsContext;
import org.flinkcypher.syntax.grammar.CypherParser.WhereContext;
import org.jspecify.annotations.Nullable;

/**
 * Binds a {@code MATCH}. Patterns with quantifiers, selectors or modes become plain ones where they can, which the planner has the
 * most ways to answer, and otherwise traversals, in the order in which they are written.
 */
final class MatchBinder {
    private final SymbolTable symbols;
    private final boolean repeatable;
    private final ParserRuleContext place;
    private final List<Clause> clauses = new ArrayList<>();
    private Scope scope;

    MatchBinder(SymbolTable symbols, Scope scope, boolean repeatable, ParserRuleContext place) {
        this.symbols = symbols;
        this.scope = scope;
        this.repeatable = repeatable;
        this.place = place;
    }

    /** With the variables that the match declares. */
    Scope scope() {
        return scope;
    }

    List<Clause> bind(boolean optional, PatternsContext patterns, @Nullable WhereContext where) {
        PatternBinder elements = new PatternBinder(symbols, scope);
        if (!repeatable && patterns.pattern().stream().allMatch(ChainBinder::isSimple)) {
            patterns.pattern().forEach(elements::add);
            scope = elements.scope();
            return List.of(elements.match(optional, where, place));
        }
        Scope before = scope;
        int firstVariable = symbols.variableCount();
        List<ChainBinder> binders = new ArrayList<>();
        List<PatternBinder> shortest = new ArrayList<>();
        for (PatternContext pattern : patterns.pattern()) {
            elements = elements.next(repeatable);
            if (pattern.shortestPath() != null) {
                elements.add(pattern);
                shortest.add(elements);
            } else {
                binders.add(new ChainBinder(symbols, elements, pattern));
            }
        }
        scope = elements.scope();
        Set<Variable> declared = symbols.variablesSince(firstVariable);
        List<Chain> chains =
                binders.stream().map(binder -> binder.finish(scope)).toList();
        MatchSteps steps = new MatchSteps(symbols, declared, place, clauses);
        chains.stream().filter(chain -> !chain.isSelective()).forEach(chain -> steps.require(chain.conditions()));
        shortest.forEach(pattern -> steps.require(pattern.inlineConditions(scope)));
        steps.require(Expressions.conjuncts(new ExpressionBinder(symbols, scope).where(where)));
        chains.forEach(chain -> check(chain, patterns.pattern().size()));
        add(chains, steps);
        shortest.forEach(pattern -> pattern.patterns().forEach(steps::add));
        steps.finish();
        return optional ? asOptional(before) : clauses;
    }

    private void add(List<Chain> chains, MatchSteps steps) {
        List<Expression> earlier = new ArrayList<>();
        List<Expression> together = new ArrayList<>();
        for (Chain chain : chains) {
            if (repeatable
                    && chain.paths().isEmpty()
                    && !chain.isSelective()
                    && !chain.acyclic()
                    && chain.legs().stream().allMatch(leg -> leg.times() == null)) {
                new PlainChain(chain, steps).addHopByHop();
            } else if (!repeatable && PlainChain.fits(chain, steps)) {
                new PlainChain(chain, steps).add();
                steps.keepApart(chain.relationships(), earlier);
                together.addAll(chain.relationships());
            } else {
                Expression taken = new TraversedChain(chain, steps)
                        .add(
                                chain.acyclic()
                                        ? GeneralPath.Repeats.NOTHING
                                        : repeatable ? GeneralPath.Repeats.ANYTHING : GeneralPath.Repeats.NODES);
                earlier.addAll(together);
                together.clear();
                steps.keepApart(List.of(taken), repeatable ? List.of() : earlier);
                earlier.add(taken);
            }
        }
    }

    private void check(Chain chain, int patterns) {
        if (chain.isSelective() && patterns > 1 && !repeatable) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    chain.place(),
                    "A path with a selector must be the only one of its MATCH. Give the others a MATCH of their own");
        }
        if (repeatable && chain.legs().stream().anyMatch(leg -> leg.max() == Pattern.Length.UNBOUNDED)) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    chain.place(),
                    "With REPEATABLE ELEMENTS a path could go on for ever. Give each quantifier an upper bound");
        }
    }

    private List<Clause> asOptional(Scope before) {
        if (clauses.size() == 1 && clauses.get(0) instanceof Clause.Match match) {
            return List.of(new Clause.Match(true, match.patterns(), match.where(), match.position()));
        }
        return List.of(new Clause.Call(
                true,
                List.copyOf(clauses),
                scope.columns().stream()
                        .filter(column -> before.find(column.name()) == null)
                        .map(Query.Column::variable)
                        .toList()));
    }
}
