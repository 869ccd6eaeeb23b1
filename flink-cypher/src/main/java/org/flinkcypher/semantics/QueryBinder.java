package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.grammar.CypherParser.ClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.OperandContext;
import org.flinkcypher.syntax.grammar.CypherParser.QueryContext;
import org.flinkcypher.syntax.grammar.CypherParser.SingleQueryContext;
import org.flinkcypher.syntax.grammar.CypherParser.StageContext;
import org.flinkcypher.syntax.grammar.CypherParser.UnionContext;
import org.flinkcypher.syntax.grammar.CypherParser.WhenBranchContext;

/** Binds a query or subquery: its clauses in turn, and its unions. */
final class QueryBinder {
    /** Where a query stands, which decides what its {@code RETURN} must be like. */
    enum Role {
        TOP,
        CALL,
        EXISTS,
        COUNT,
        COLLECT,
        /** Before {@code NEXT}, or as a branch of {@code WHEN}. */
        PASSING
    }

    private final SymbolTable symbols;
    private final Role role;

    QueryBinder(SymbolTable symbols, Role role) {
        this.symbols = symbols;
        this.role = role;
    }

    Body query(QueryContext query, Scope scope) {
        return query(query, branch -> scope, scope);
    }

    /** @param scopes what each branch of the first stage starts from */
    Body query(QueryContext query, Function<SingleQueryContext, Scope> scopes, Scope scope) {
        List<Clause> clauses = new ArrayList<>();
        Body body = null;
        for (StageContext stage : query.stage()) {
            QueryBinder binder =
                    stage == query.stage(query.stage().size() - 1) ? this : new QueryBinder(symbols, Role.PASSING);
            Scope passed = body == null ? scope : scope.withOnly(body.columns());
            if (body != null && body.columns().isEmpty()) {
                // After FINISH, the next stage starts afresh.
                clauses.clear();
            }
            body = binder.stage(stage, body == null ? scopes : branch -> passed, passed);
            clauses.addAll(body.clauses());
        }
        return new Body(List.copyOf(clauses), Objects.requireNonNull(body).columns());
    }

    private Body stage(StageContext stage, Function<SingleQueryContext, Scope> scopes, Scope scope) {
        if (!stage.whenBranch().isEmpty()) {
            return conditional(stage, scope);
        }
        List<Body> branches = stage.operand().stream()
                .map(operand -> operand(operand, scopes, scope))
                .toList();
        return branches.size() == 1 ? branches.get(0) : union(stage, branches);
    }

    private Body operand(OperandContext operand, Function<SingleQueryContext, Scope> scopes, Scope scope) {
        return operand.query() != null
                ? query(operand.query(), scopes, scope)
                : singleQuery(operand.singleQuery(), scopes.apply(operand.singleQuery()));
    }

    /** Each row takes the first branch whose condition is true, as a subquery of its own. */
    private Body conditional(StageContext stage, Scope scope) {
        List<Expression> conditions = stage.whenBranch().stream()
                .map(when -> new ExpressionBinder(symbols, scope).condition(when.expression(), "WHEN"))
                .toList();
        List<OperandContext> operands = Stream.concat(
                        stage.whenBranch().stream().map(WhenBranchContext::operand), Stream.ofNullable(stage.otherwise))
                .toList();
        List<Expression> numbers = LongStream.rangeClosed(0, conditions.size())
                .<Expression>mapToObj(Literal::new)
                .toList();
        Variable choice = symbols.variable("", Type.INTEGER, stage);
        QueryBinder binder = role == Role.TOP ? new QueryBinder(symbols, Role.PASSING) : this;
        List<Body> branches = new ArrayList<>();
        for (OperandContext operand : operands) {
            Body body = binder.operand(operand, branch -> scope, scope);
            Clause taken =
                    new Clause.Filter(new Operate(Operation.EQUAL, new Read(choice), numbers.get(branches.size())));
            Body called = body.asCall(false, scope, symbols, operand);
            branches.add(new Body(List.of(taken, called.clauses().get(0)), called.columns()));
            requireSameColumns(branches.get(0), body, operand, "All branches of WHEN");
        }
        Body all = oneAfterAnother(branches, stage);
        Clause choose = new Clause.Let(
                choice, new Case(conditions, numbers.subList(0, conditions.size()), numbers.get(conditions.size())));
        return new Body(List.of(choose, all.clauses().get(0)), all.columns()).asCall(false, scope, symbols, stage);
    }

    private static void requireSameColumns(Body first, Body other, ParserRuleContext place, String who) {
        if (!Set.copyOf(other.names()).equals(Set.copyOf(first.names()))) {
            throw Faults.at(ErrorCode.INVALID_CLAUSE, place, who + " must return columns of the same names");
        }
    }

    private Body union(StageContext query, List<Body> branches) {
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
            requireSameColumns(branches.get(0), branches.get(i), union, "Both sides of a UNION");
        }
        if (names.isEmpty() && !keepsDuplicates && role == Role.COUNT) {
            throw Faults.at(
                    ErrorCode.INVALID_CLAUSE, query.union(0), "Both sides of a UNION in COUNT { } need a RETURN");
        }
        Body all = oneAfterAnother(branches, query);
        if (keepsDuplicates || role == Role.EXISTS || names.isEmpty()) {
            return all;
        }
        List<Variable> results =
                all.columns().stream().map(Query.Column::variable).toList();
        symbols.noteKeys(results);
        return new Body(List.of(all.clauses().get(0), new Clause.Aggregate(results, List.of())), all.columns());
    }

    private Body oneAfterAnother(List<Body> branches, ParserRuleContext place) {
        List<String> names = branches.get(0).names();
        List<Query.Column> columns = new ArrayList<>();
        for (String name : names) {
            Type type = branches.stream().map(body -> body.column(name).type()).reduce(Type.NULL, Type::either);
            columns.add(new Query.Column(name, symbols.variable(name, type, place)));
        }
        List<Variable> results = columns.stream().map(Query.Column::variable).toList();
        Clause union = new Clause.Union(
                branches.stream()
                        .map(body -> new Clause.Branch(
                                body.clauses(), names.stream().map(body::column).toList()))
                        .toList(),
                results);
        return new Body(List.of(union), List.copyOf(columns));
    }

    private Body singleQuery(SingleQueryContext query, Scope initial) {
        List<Clause> clauses = new ArrayList<>();
        Scope scope = initial;
        for (ClauseContext clause : query.clause()) {
            scope = new ClauseBinder(symbols, clauses).bind(clause, scope);
        }
        List<Query.Column> columns = List.of();
        if (query.returnClause() != null) {
            symbols.countClause(query.returnClause());
            columns = new ProjectionBinder(symbols, scope, clauses).returning(query.returnClause(), role);
        } else if (query.FINISH() != null) {
            if (role == Role.EXISTS || role == Role.COUNT) {
                throw Faults.at(ErrorCode.INVALID_CLAUSE, query, role + " { } cannot end with FINISH");
            }
            clauses.add(new Clause.Filter(Expression.FALSE));
        } else if (role == Role.TOP
                && query.clause().stream().skip(1).allMatch(clause -> clause.paging() != null)
                && query.clause(0).procedureClause() != null) {
            // A procedure that is the whole query returns what it yields.
            columns = scope.columns();
        } else if (role != Role.EXISTS && role != Role.COUNT) {
            throw Faults.at(
                    ErrorCode.INVALID_CLAUSE,
                    query.clause(query.clause().size() - 1),
                    (role == Role.TOP || role == Role.PASSING ? "A query" : role + " { }") + " must end with RETURN");
        }
        return new Body(List.copyOf(clauses), columns);
    }
}
