package org.flinkcypher.ir;

/** Cypher's operators, and the few that only compiled queries use. */
public enum Operation {
    /** Takes two or more operands, as do {@link #OR} and {@link #XOR}. */
    AND("AND"),
    OR("OR"),
    XOR("XOR"),
    NOT("NOT"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    IS_NULL("IS NULL"),
    IS_NOT_NULL("IS NOT NULL"),
    IN("IN"),
    STARTS_WITH("STARTS WITH"),
    ENDS_WITH("ENDS WITH"),
    CONTAINS("CONTAINS"),
    MATCHES("=~"),
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    MODULO("%"),
    POWER("^"),
    NEGATE("-"),
    /** {@code target[index]} on a list, a map, a node or a relationship. */
    INDEX("index"),
    /** {@code list[from..to]}; an open end is given as 0 or {@link Long#MAX_VALUE}. */
    SLICE("slice"),
    /** A list of its operands. */
    LIST("list"),
    /** A map from operands that alternate between key and value. A later key replaces an earlier one. */
    MAP("map"),
    /** A map from a list of keys and values in pairs, less the items that are null. A later key replaces an earlier one. */
    MAP_OF_PAIRS("ofPairs"),
    /** The entries of its first operand (a map, node or relationship) under those of its second; null for null. */
    MERGE_MAPS("mergeMaps"),
    /** The entries of a map whose keys are not in a list; null if there are none. */
    OTHER_ENTRIES("otherEntries"),
    /** Whether its first operand is of the type that the second describes, as {@code ValueTypes} takes it. */
    HAS_TYPE("hasType"),
    /** The labels or types that a string or a list of strings names, as a list. */
    LABEL_NAMES("labelNames"),
    /** Of a {@code reduce} whose value is an accumulator and whether it has passed a test at every step, the latter. */
    ALL_REDUCE("allReduce"),
    /** The time of the snapshot in epoch milliseconds. The planner replaces it, so it is never evaluated. */
    NOW("now"),
    /** Whether a node is in one of the planner's sets, by its number. The planner replaces it with a derived field. */
    IN_NODE_SET("inNodeSet"),
    /** Likewise, the clock as one numbered comparison with a node or relationship sees it: it moves only when that flips. */
    CLOCK_READING("clockReading"),
    /** A node from its id, its list of labels and a map of properties, less the null ones; null for a null id. */
    NODE("node"),
    /** A relationship from its id, type, start id, end id and a map of properties, likewise. */
    RELATIONSHIP("relationship"),
    /** A path from a list of nodes and a list of relationships; null if either, or an item, is null. */
    PATH("path"),
    /** The id of a node; null for null, and an error for anything else. */
    NODE_ID("nodeId"),
    /** The id of a relationship, likewise. */
    RELATIONSHIP_ID("relationshipId"),
    /** The id of a relationship's start node. */
    START_ID("startId"),
    /** The id of a relationship's end node. */
    END_ID("endId"),
    /** The temporal value that ISO 8601 text may stand for, by its rank from 0, and so for each item of a list. Anything else stays. */
    READING("reading"),
    /** The same for a temporal value and the text that may stand for it. Any other value stays. */
    READING_KEY("readingKey"),
    /** A value that is identical for operands that are {@code =}, and null for one that equals nothing. */
    JOIN_KEY("joinKey"),
    /** A value that is identical for operands that {@code DISTINCT} takes as the same. */
    CANONICAL("canonical"),
    /** Text that tells its operands, taken together, from all others: 128 bits of their SHA-256. */
    FINGERPRINT("fingerprint"),
    /** The first epoch millisecond at or after a date-time or a number; null for any other value. */
    CEILING_MILLIS("ceilingMillis"),
    /** A weight as a float: its first operand or, for null, its second. The third names it if it is no number or negative. */
    WEIGHT("weight"),
    /** Its first operand or, where that fails, its second. */
    TRY("try"),
    /** Null unless its first operand fails. Then a value for {@link #RAISE}, with the other operands as the nodes to blame. */
    FAILURE("failure"),
    /** Fails as the operand, a {@link #FAILURE}, tells. */
    RAISE("raise"),
    /** An integer that never falls as a number or a point in time rises. All other values have that of zero. */
    SORT_KEY("sortKey"),
    /** The same among the values of each kind, as {@code KindKeys} describes. */
    KIND_KEY("kindKey"),
    /** Whether the second operand, which is computed from the first, is an ordinary number or null. */
    STAYS_IN_ORDER("staysInOrder"),
    /** A value that two different operands share only if one of them is less than the other, or they are equal. */
    COMPARABLE_KIND("comparableKind"),
    /** False only where the first operand lies above the second by more than the third, a number or so many milliseconds. */
    AT_MOST_ABOVE("atMostAbove");

    private final String symbol;

    Operation(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    /** Whether it is one of {@code = <> < <= > >=}. */
    public boolean isComparison() {
        return this == EQUAL || this == NOT_EQUAL || isInequality();
    }

    /** Whether it is {@code >} or {@code >=}. */
    public boolean isGreater() {
        return this == GREATER || this == GREATER_OR_EQUAL;
    }

    public boolean isNullTest() {
        return this == IS_NULL || this == IS_NOT_NULL;
    }

    /** Whether it is one of {@code < <= > >=}. */
    public boolean isInequality() {
        return this == LESS || this == LESS_OR_EQUAL || this == GREATER || this == GREATER_OR_EQUAL;
    }
}
