package org.flinkcypher.semantics;

import java.util.List;
import java.util.Locale;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expression.SubqueryKind;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.AtomContext;
import org.flinkcypher.syntax.grammar.CypherParser.PatternComprehensionContext;
import org.flinkcypher.syntax.grammar.CypherParser.PatternPredicateContext;
import org.flinkcypher.syntax.grammar.CypherParser.ShortestPathValueContext;
import org.flinkcypher.syntax.grammar.CypherParser.SubqueryContext;

/** Binds one of the expressions that read the graph, all of which become a {@link Subquery}. */
final class SubqueryBinder {
    private final SymbolTable symbols;
    private final Scope scope;
    private final PatternBinder patterns;

    SubqueryBinder(SymbolTable symbols, Scope outer) {
        this.symbols = symbols;
        this.scope = outer.nested();
        this.patterns = new PatternBinder(symbols, scope);
    }

    Expression bind(AtomContext atom) {
        symbols.countClause(atom);
        if (atom instanceof PatternPredicateContext predicate) {
            return predicate(predicate);
        } else if (atom instanceof PatternComprehensionContext comprehension) {
            return comprehension(comprehension);
        } else if (atom instanceof ShortestPathValueContext shortest) {
            return shortestPath(shortest);
        }
        return subquery((SubqueryContext) atom);
    }

    private Expression predicate(PatternPredicateContext predicate) {
        patterns.add(null, predicate.barePath());
        patterns.requireNoNewVariables();
        Clause match = patterns.match(false, null, predicate);
        return symbols.barePattern(over(match, SubqueryKind.EXISTS, Expression.TRUE, predicate), predicate);
    }

    private Expression comprehension(PatternComprehensionContext comprehension) {
        patterns.add(comprehension.variable(), comprehension.barePath());
        Clause match = patterns.match(false, comprehension.where(), comprehension);
        Expression result = new ExpressionBinder(symbols, patterns.scope()).bind(comprehension.expression());
        return over(match, SubqueryKind.COLLECT, result, comprehension);
    }

    private Expression shortestPath(ShortestPathValueContext shortest) {
        Variable path = symbols.variable("", Type.PATH, shortest);
        patterns.add(path, shortest.shortestPath());
        patterns.requireNoNewVariables();
        Expression paths = over(patterns.match(false, null, shortest), SubqueryKind.COLLECT, new Read(path), shortest);
        return shortest.shortestPath().SHORTESTPATH() == null
                ? paths
                : symbols.placed(new Expression.Call("head", paths), shortest);
    }

    private Expression subquery(SubqueryContext subquery) {
        SubqueryKind kind = SubqueryKind.valueOf(subquery.kind.getText().toUpperCase(Locale.ROOT));
        Body body;
        if (subquery.query() != null) {
            body = new QueryBinder(symbols, QueryBinder.Role.valueOf(kind.name())).query(subquery.query(), scope);
        } else {
            body = new Body(
                    new MatchBinder(symbols, scope, false, subquery).bind(false, subquery.patterns(), subquery.where()),
                    List.of());
        }
        Expression result = Expression.TRUE;
        if (kind == SubqueryKind.COLLECT) {
            if (body.columns().size() != 1) {
                throw Faults.at(ErrorCode.INVALID_CLAUSE, subquery, "COLLECT { } must end with a RETURN of one column");
            }
            result = new Read(body.columns().get(0).variable());
        }
        return new Subquery(kind, body.clauses(), result, Tokens.position(subquery));
    }

    private static Expression over(Clause match, SubqueryKind kind, Expression result, AtomContext place) {
        return new Subquery(kind, List.of(match), result, Tokens.position(place));
    }
}
