package org.flinkcypher.semantics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Hint;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.CallClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.ClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.HeldClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.ImportsContext;
import org.flinkcypher.syntax.grammar.CypherParser.LetClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.LetItemContext;
import org.flinkcypher.syntax.grammar.CypherParser.MatchClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.SingleQueryContext;
import org.flinkcypher.syntax.grammar.CypherParser.UnwindClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;

/** Binds the clauses of a query that come before its {@code RETURN}. Each adds to a list, and gives the scope after it. */
record ClauseBinder(SymbolTable symbols, List<Clause> clauses) {
    Scope bind(ClauseContext clause, Scope scope) {
        ExpressionBinder expressions = new ExpressionBinder(symbols, scope);
        if (clause.paging() != null) {
            Paging.bind(clause.paging(), expressions::bind, expressions, clauses);
            return scope;
        }
        symbols.countClause(clause);
        if (clause.withClause() != null) {
            return scope.withOnly(new ProjectionBinder(symbols, scope, clauses).with(clause.withClause()));
        } else if (clause.matchClause() != null) {
            return match(clause.matchClause(), scope);
        } else if (clause.unwindClause() != null) {
            return unwind(clause.unwindClause(), scope);
        } else if (clause.procedureClause() != null) {
            return new ProcedureBinder(symbols, scope, clause.procedureClause()).bind(clauses);
        } else if (clause.callClause() != null) {
            return call(clause.callClause(), scope);
        } else if (clause.letClause() != null) {
            return let(clause.letClause(), scope);
        }
        clauses.add(
                clause.heldClause() != null
                        ? held(clause.heldClause(), scope)
                        : new Clause.Filter(
                                expressions.condition(clause.filterClause().expression(), "FILTER")));
        return scope;
    }

    private Scope match(MatchClauseContext match, Scope scope) {
        boolean repeatable =
                match.MATCH_MODE() != null && match.MATCH_MODE().getText().equalsIgnoreCase("REPEATABLE");
        MatchBinder binder = new MatchBinder(symbols, scope, repeatable, match);
        List<Clause> steps = binder.bind(match.OPTIONAL() != null, match.patterns(), match.where());
        List<Hint> hints = match.hint().stream()
                .map(hint -> new Hint(
                        hint.JOIN() != null ? Hint.Kind.JOIN : Hint.Kind.START,
                        hint.variable().stream().map(binder.scope()::resolve).toList()))
                .toList();
        steps.forEach(step -> clauses.add(step instanceof Clause.Match plain ? plain.withHints(hints) : step));
        return binder.scope();
    }

    private Scope let(LetClauseContext let, Scope before) {
        Scope scope = before;
        for (LetItemContext item : let.letItem()) {
            Expression value = new ExpressionBinder(symbols, before).bind(item.expression());
            String name = scope.unused(item.variable());
            Variable variable =
                    value instanceof Read read ? read.variable() : symbols.variable(name, Types.of(value), item);
            if (!(value instanceof Read)) {
                clauses.add(new Clause.Let(variable, value));
            }
            scope = scope.with(List.of(new Query.Column(name, variable)));
        }
        return scope;
    }

    private Clause held(HeldClauseContext held, Scope scope) {
        Expression duration = new ExpressionBinder(symbols, scope).bind(held.expression());
        TypeChecks.require(duration, "HELD FOR", held.expression(), Type.Kind.TEMPORAL);
        return new Clause.HeldFor(
                scope.columns().stream()
                        .map(Query.Column::variable)
                        .filter(symbols::identifiesRow)
                        .distinct()
                        .toList(),
                duration,
                Tokens.position(held));
    }

    private Scope unwind(UnwindClauseContext unwind, Scope scope) {
        Expression list = new ExpressionBinder(symbols, scope).bind(unwind.expression());
        Variable item = symbols.variable(scope.unused(unwind.variable()), Types.item(Types.of(list)), unwind);
        clauses.add(new Clause.Unwind(list, item));
        symbols.noteKeys(List.of(item));
        return scope.with(item);
    }

    private Scope call(CallClauseContext call, Scope scope) {
        Scope imported = call.imports() == null ? Scope.EMPTY : imported(call.imports(), scope);
        Body body = new QueryBinder(symbols, QueryBinder.Role.CALL)
                .query(
                        call.query(),
                        branch -> call.imports() == null ? importedByWith(branch, scope) : imported,
                        imported);
        if (body.columns().isEmpty()) {
            // It ends with FINISH, and so leaves each row as it is.
            return scope;
        }
        for (Query.Column column : body.columns()) {
            if (scope.find(column.name()) != null) {
                throw Faults.at(
                        ErrorCode.DUPLICATE_NAME,
                        call,
                        "The subquery returns " + Faults.quoted(column.name())
                                + ", which is already declared outside it. Return it under another name");
            }
        }
        Body called = body.asCall(call.OPTIONAL() != null, scope, symbols, call);
        clauses.addAll(called.clauses());
        return scope.with(called.columns());
    }

    private static Scope imported(ImportsContext imports, Scope scope) {
        if (imports.STAR() != null) {
            return scope.nested();
        }
        Map<String, Variable> imported = new HashMap<>();
        for (VariableContext variable : imports.variable()) {
            imported.put(Tokens.name(variable), scope.resolve(variable));
        }
        return new Scope(Map.of(), imported);
    }

    /** Without a list of imports, only a leading {@code WITH} sees the outer variables. */
    private static Scope importedByWith(SingleQueryContext branch, Scope scope) {
        boolean leadingWith = !branch.clause().isEmpty() && branch.clause(0).withClause() != null;
        return leadingWith ? new Scope(scope.nested().outer(), Map.of()) : Scope.EMPTY;
    }
}
