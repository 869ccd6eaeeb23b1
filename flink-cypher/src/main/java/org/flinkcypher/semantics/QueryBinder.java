package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.CallClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.ClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.ImportsContext;
import org.flinkcypher.syntax.grammar.CypherParser.MatchClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.QueryContext;
import org.flinkcypher.syntax.grammar.CypherParser.SingleQueryContext;
import org.flinkcypher.syntax.grammar.CypherParser.UnionContext;
import org.flinkcypher.syntax.grammar.CypherParser.UnwindClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;

/** Binds a query or subquery: its clauses in turn, and its unions. */
final class QueryBinder {
    /** Where a query stands, which decides what its {@code RETURN} must be like. */
    enum Role {
        TOP,
        CALL,
        EXISTS,
        COUNT,
        COLLECT
    }

    private final Ledger ledger;
    private final Role role;

    QueryBinder(Ledger ledger, Role role) {
        this.ledger = ledger;
        this.role = role;
    }

    Body query(QueryContext query, Scope scope) {
        return query(query, branch -> scope);
    }

    private Body query(QueryContext query, Function<SingleQueryContext, Scope> scopes) {
        List<Body> branches = new ArrayList<>();
        for (SingleQueryContext branch : query.singleQuery()) {
            branches.add(singleQuery(branch, scopes.apply(branch)));
        }
        return branches.size() == 1 ? branches.get(0) : union(query, branches);
    }

    private Body union(QueryContext query, List<Body> branches) {
        List<String> names = branches.get(0).names();
        boolean keepsDuplicates = query.union(0).ALL() != null;
        for (int i = 1; i < branches.size(); i++) {
            UnionContext union = query.union(i - 1);
            if ((union.ALL() != null) != keepsDuplicates) {
                throw Faults.at(
                        ErrorCode.INVALID_CLAUSE,
                        union,
                        "UNION and UNION ALL cannot be mixed. Put one of them inside CALL { }");
            }
            if (!Set.copyOf(branches.get(i).names()).equals(Set.copyOf(names))) {
                throw Faults.at(
                        ErrorCode.INVALID_CLAUSE, union, "Both sides of a UNION must return columns of the same names");
            }
        }
        if (names.isEmpty() && !keepsDuplicates && role == Role.COUNT) {
            throw Faults.at(
                    ErrorCode.INVALID_CLAUSE, query.union(0), "Both sides of a UNION in COUNT { } need a RETURN");
        }
        List<Query.Column> columns = new ArrayList<>();
        for (String name : names) {
            Type type = branches.stream().map(body -> body.column(name).type()).reduce(Type.NULL, Type::either);
            columns.add(new Query.Column(name, ledger.variable(name, type, query)));
        }
        List<Variable> results = columns.stream().map(Query.Column::variable).toList();
        Clause union = new Clause.Union(
                branches.stream()
                        .map(body -> new Clause.Branch(
                                body.clauses(), names.stream().map(body::column).toList()))
                        .toList(),
                results);
        return new Body(
                keepsDuplicates || role == Role.EXISTS
                        ? List.of(union)
                        : List.of(union, new Clause.Aggregate(results, List.of())),
                List.copyOf(columns));
    }

    private Body singleQuery(SingleQueryContext query, Scope initial) {
        List<Clause> clauses = new ArrayList<>();
        Scope scope = initial;
        for (ClauseContext clause : query.clause()) {
            ledger.countClause(clause);
            scope = clause(clause, scope, clauses);
        }
        List<Query.Column> columns = List.of();
        if (query.returnClause() != null) {
            ledger.countClause(query.returnClause());
            columns = new ProjectionBinder(ledger, scope, clauses).returning(query.returnClause(), role);
        } else if (role == Role.TOP
                && query.clause().size() == 1
                && query.clause(0).procedureClause() != null) {
            // A procedure that is the whole query returns what it yields.
            columns = scope.own().entrySet().stream()
                    .map(yielded -> new Query.Column(yielded.getKey(), yielded.getValue()))
                    .sorted(Comparator.comparingInt(column -> column.variable().id()))
                    .toList();
        } else if (role != Role.EXISTS && role != Role.COUNT) {
            throw Faults.at(
                    ErrorCode.INVALID_CLAUSE,
                    query.clause(query.clause().size() - 1),
                    (role == Role.TOP ? "A query" : role + " { }") + " must end with RETURN");
        }
        return new Body(List.copyOf(clauses), columns);
    }

    private Scope clause(ClauseContext clause, Scope scope, List<Clause> clauses) {
        if (clause.withClause() != null) {
            return scope.withOnly(new ProjectionBinder(ledger, scope, clauses).with(clause.withClause()));
        }
        Scope after;
        if (clause.matchClause() != null) {
            after = match(clause.matchClause(), scope, clauses);
        } else if (clause.unwindClause() != null) {
            after = unwind(clause.unwindClause(), scope, clauses);
        } else if (clause.procedureClause() != null) {
            after = new ProcedureBinder(ledger, scope, clause.procedureClause()).bind(clauses);
        } else {
            after = call(clause.callClause(), scope, clauses);
        }
        ExpressionBinder expressions = new ExpressionBinder(ledger, after);
        Paging.bind(clause.paging(), expressions::bind, expressions, clauses);
        return after;
    }

    private Scope match(MatchClauseContext match, Scope scope, List<Clause> clauses) {
        PatternBinder patterns = new PatternBinder(ledger, scope);
        match.patterns().pattern().forEach(patterns::add);
        clauses.add(patterns.match(match.OPTIONAL() != null, match.where(), match));
        return patterns.scope();
    }

    private Scope unwind(UnwindClauseContext unwind, Scope scope, List<Clause> clauses) {
        Expression list = new ExpressionBinder(ledger, scope).bind(unwind.expression());
        Variable item = ledger.variable(scope.unused(unwind.variable()), Types.item(Types.of(list)), unwind);
        clauses.add(new Clause.Unwind(list, item));
        return scope.with(item);
    }

    private Scope call(CallClauseContext call, Scope scope, List<Clause> clauses) {
        Body body = new QueryBinder(ledger, Role.CALL)
                .query(
                        call.query(),
                        branch -> call.imports() == null
                                ? importedByWith(branch, scope)
                                : imported(call.imports(), scope));
        List<Clause> inner = new ArrayList<>(body.clauses());
        Set<Variable> taken = new HashSet<>(scope.own().values());
        taken.addAll(scope.outer().values());
        List<Query.Column> columns = new ArrayList<>();
        for (Query.Column column : body.columns()) {
            if (scope.find(column.name()) != null) {
                throw Faults.at(
                        ErrorCode.DUPLICATE_NAME,
                        call,
                        "The subquery returns " + Faults.quoted(column.name())
                                + ", which is already declared outside it. Return it under another name");
            }
            Variable result = column.variable();
            // A result is a variable of its own, so that OPTIONAL CALL can leave it null.
            if (!taken.add(result)) {
                result = ledger.variable(column.name(), result.type(), call);
                inner.add(new Clause.Let(result, new Expression.Read(column.variable())));
            }
            columns.add(new Query.Column(column.name(), result));
        }
        clauses.add(new Clause.Call(
                call.OPTIONAL() != null,
                List.copyOf(inner),
                columns.stream().map(Query.Column::variable).toList()));
        return scope.with(columns);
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
