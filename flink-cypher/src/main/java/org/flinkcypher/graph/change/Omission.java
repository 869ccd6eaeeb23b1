package org.flinkcypher.graph.change;

/** Says that a batch job answers without some changes which its source already holds, in a sentence for the user. */
public record Omission(String warning) implements SourceMessage {
    /** The accumulator that brings the list of these warnings to a job's client. */
    public static final String ACCUMULATOR = "omissions";
}
