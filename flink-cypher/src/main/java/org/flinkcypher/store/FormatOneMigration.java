package org.flinkcypher.store;

import org.flinkcypher.graph.change.FormatOneDecimals;

/** What becomes of the values that a savepoint of format 1 holds. Each stored and waiting row passes through it once. */
final class FormatOneMigration {
    private FormatOneMigration() {}

    static Rewrite.Values of(TableSpec table) {
        FormatOneDecimals decimals =
                new FormatOneDecimals(table.settings().decimals().names());
        return decimals.properties().isEmpty() ? Rewrite.Values.SAME : decimals::convert;
    }
}
