package org.flinkcypher.semantics;

import java.util.List;
import java.util.function.Function;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.ExpressionContext;
import org.flinkcypher.syntax.grammar.CypherParser.PagingContext;
import org.jspecify.annotations.Nullable;

/** Binds {@code ORDER BY}, {@code SKIP} and {@code LIMIT}. */
final class Paging {
    private Paging() {}

    static void bind(
            @Nullable PagingContext paging,
            Function<ExpressionContext, Expression> sortKeys,
            ExpressionBinder expressions,
            List<Clause> clauses) {
        if (paging == null) {
            return;
        }
        if (paging.ORDER() != null) {
            clauses.add(new Clause.OrderBy(paging.sortItem().stream()
                    .map(item -> new Clause.SortItem(
                            sortKeys.apply(item.expression()), item.DESC() != null || item.DESCENDING() != null))
                    .toList()));
        }
        ExpressionContext skip = paging.skip() == null ? null : paging.skip().expression();
        ExpressionContext limit = paging.limit() == null ? null : paging.limit().expression();
        ExpressionContext first = skip != null ? skip : limit;
        if (first != null) {
            clauses.add(new Clause.Slice(
                    rowCount("SKIP", skip, 0, expressions),
                    rowCount("LIMIT", limit, Long.MAX_VALUE, expressions),
                    Tokens.position(first)));
        }
    }

    private static Expression rowCount(
            String keyword, @Nullable ExpressionContext written, long absent, ExpressionBinder expressions) {
        if (written == null) {
            return new Expression.Literal(absent);
        }
        Expression count = expressions.bind(written);
        if (!Expressions.variables(count).isEmpty()
                || Expressions.contains(count, Expression.Subquery.class::isInstance)) {
            throw Faults.at(
                    ErrorCode.INVALID_CLAUSE,
                    written,
                    keyword + " cannot read variables or the graph: use a number or a parameter");
        }
        TypeChecks.require(count, keyword, written, Type.Kind.INTEGER);
        if (count instanceof Expression.Literal literal && !(literal.value() instanceof Long rows && rows >= 0)) {
            throw Faults.at(ErrorCode.INVALID_ARGUMENT, written, keyword + " needs an integer of 0 or more");
        }
        return count;
    }
}
