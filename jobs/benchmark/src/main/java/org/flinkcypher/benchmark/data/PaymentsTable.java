package org.flinkcypher.benchmark.data;

import java.util.Locale;

/** The tables of the payments graph, each after those that it refers to. Every key is the column {@code id}. */
enum PaymentsTable {
    ACCOUNTS(100_000, "Account", "kind,risk,flagged"),
    DEVICES(80_000, "Device", "os"),
    PEOPLE(60_000, "Person", "country"),
    COMPANIES(10_000, "Company", "country"),
    GROUPS(2_000, "Group", ""),
    TRANSFERS(1_000_000, "Account", "TRANSFER", "Account", "src,dst,amount,at"),
    USES(150_000, "Account", "USES", "Device", "src,dst"),
    PERSON_HOLDS(100_000, "Person", "HOLDS", "Account", "src,dst"),
    COMPANY_HOLDS(20_000, "Company", "HOLDS", "Account", "src,dst"),
    PERSON_OWNS(10_000, "Person", "OWNS", "Company", "src,dst,share"),
    COMPANY_OWNS(12_000, "Company", "OWNS", "Company", "src,dst,share"),
    PERSON_IN(60_000, "Person", "MEMBER_OF", "Group", "src,dst"),
    GROUP_IN(3_000, "Group", "MEMBER_OF", "Group", "src,dst"),
    GRANTS(20_000, "Group", "CAN_ACCESS", "Account", "src,dst");

    private final int usualRows;
    private final String identity;
    private final String header;
    private final boolean holdsNodes;

    PaymentsTable(int usualRows, String label, String properties) {
        this.usualRows = usualRows;
        identity = "label: " + label;
        header = properties.isEmpty() ? "id" : "id," + properties;
        holdsNodes = true;
    }

    PaymentsTable(int usualRows, String from, String type, String to, String columns) {
        this.usualRows = usualRows;
        identity = "type: " + type + ", from: {label: " + from + ", column: src}, to: {label: " + to + ", column: dst}";
        header = "id," + columns;
        holdsNodes = false;
    }

    /** In the initial graph with so many accounts. */
    int rows(int accounts) {
        return (int) ((long) usualRows * accounts / ACCOUNTS.usualRows);
    }

    /** The start of its entry in a graph definition. */
    String identity() {
        return identity;
    }

    String header() {
        return header;
    }

    boolean holdsNodes() {
        return holdsNodes;
    }

    /** The name of its files, and of its table in SQL. */
    String stem() {
        return name().toLowerCase(Locale.ROOT);
    }
}
