package org.flinkcypher.error;

/** What is wrong with a query, for programs to act on. Wording may change between releases; these names do not. */
public enum ErrorCode {
    // Refusals, before any job starts.
    SYNTAX_ERROR,
    NOT_SUPPORTED,
    UNKNOWN_VARIABLE,
    UNKNOWN_FUNCTION,
    DUPLICATE_NAME,
    MISSING_PARAMETER,
    INVALID_AGGREGATION,
    INVALID_PATTERN,
    INVALID_CLAUSE,
    QUERY_TOO_LARGE,

    // Refusals where the text shows the fault, and otherwise errors of a row.
    TYPE_MISMATCH,
    INVALID_ARGUMENT,

    // Errors of a row.
    DIVISION_BY_ZERO,
    VALUE_OUT_OF_RANGE,
    LIMIT_EXCEEDED,

    // A fault of ours, which has ended one query of a live graph.
    INTERNAL_ERROR
}
