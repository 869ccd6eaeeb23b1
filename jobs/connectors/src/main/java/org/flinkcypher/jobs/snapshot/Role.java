package org.flinkcypher.jobs.snapshot;

/** What a file holds of its table. */
enum Role {
    /** Nodes, one a row. */
    NODES,
    /** Relationships with all their columns, in CSR form by start node. */
    OUT,
    /** The start and id of each relationship, in CSR form by end node. */
    IN
}
