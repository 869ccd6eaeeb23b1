package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.List;

/** What {@code USING} asks of the plan of a match. It never changes an answer. */
public record Hint(Kind kind, List<Variable> variables) implements Serializable {
    public enum Kind {
        /** {@code INDEX} or {@code SCAN}: the plan starts at this node or relationship. */
        START,
        /** The parts that these nodes separate are matched apart, and then joined. */
        JOIN
    }
}
