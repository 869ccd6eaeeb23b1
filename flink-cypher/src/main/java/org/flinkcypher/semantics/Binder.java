package org.flinkcypher.semantics;

import java.util.stream.Stream;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.syntax.QueryParser;

/** Turns a query's text into its checked form. */
public final class Binder {
    private Binder() {}

    /** @throws QueryException if the text is no query, or one that is wrong, unsupported or past a limit */
    public static Query bind(String text) {
        SymbolTable symbols = new SymbolTable();
        Body body = new QueryBinder(symbols, QueryBinder.Role.TOP).query(QueryParser.parse(text), Scope.EMPTY);
        Query query = symbols.finish(body);
        // As in Neo4j, EXPLAIN gives the query's columns and no rows.
        return QueryParser.asksForPlan(text)
                ? query.withClauses(
                        Stream.concat(body.clauses().stream(), Stream.of(new Clause.Filter(Expression.FALSE)))
                                .toList())
                : query;
    }
}
