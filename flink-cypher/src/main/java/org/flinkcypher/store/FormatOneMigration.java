package org.flinkcypher.store;

/** What becomes of the values that a savepoint of format 1 holds. Each stored and waiting row passes through it once. */
final class FormatOneMigration {
    private FormatOneMigration() {}

    static Rewrite.Values of(TableSpec table) {
        return Rewrite.Values.SAME;
    }
}
