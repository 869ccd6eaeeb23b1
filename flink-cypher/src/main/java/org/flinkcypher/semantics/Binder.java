package org.flinkcypher.semantics;

import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Query;

/** Turns a query's text into its checked form. */
public final class Binder {
    private Binder() {}

    public static Query bind(String text) {
        throw new QueryException("Queries cannot be read yet", null);
    }
}
