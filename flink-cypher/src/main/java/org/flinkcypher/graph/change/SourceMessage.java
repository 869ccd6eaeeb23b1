package org.flinkcypher.graph.change;

/** What a source emits. Messages are immutable. */
public sealed interface SourceMessage
        permits ChangeBatch, Truncate, TableLoaded, Progress, Rejected, Commit, Hole, Omission, Coverage {}
