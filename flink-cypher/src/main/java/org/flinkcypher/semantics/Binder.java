package org.flinkcypher.semantics;

import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Query;
import org.flinkcypher.syntax.QueryParser;

/** Turns a query's text into its checked form. */
public final class Binder {
    private Binder() {}

    /** @throws QueryException if the text is no query, or one that is wrong, unsupported or past a limit */
    public static Query bind(String text) {
        Ledger ledger = new Ledger();
        return ledger.finish(new QueryBinder(ledger, QueryBinder.Role.TOP).query(QueryParser.parse(text), Scope.EMPTY));
    }
}
