package org.flinkcypher.dataflow;

import java.io.Serializable;
import java.util.List;

/** How rows get from the subtask that made them to the one that reads them. */
public record Exchange(Kind kind, List<Integer> columns) implements Serializable {
    public static final Exchange LOCAL = new Exchange(Kind.LOCAL, List.of());
    public static final Exchange BROADCAST = new Exchange(Kind.BROADCAST, List.of());
    public static final Exchange SINGLE = new Exchange(Kind.SINGLE, List.of());

    public static final Exchange DEALT = new Exchange(Kind.DEALT, List.of());

    public static Exchange byIdentity(List<Integer> columns) {
        return new Exchange(Kind.BY_IDENTITY, columns);
    }

    public enum Kind {
        LOCAL,

        /** Not the step's output, but the batches that it deals out, each to the next worker in turn. */
        DEALT,
        /** To the owner of the columns' routing key. */
        BY_IDENTITY,
        /** The same, with values that are equivalent, such as 1 and 1.0, kept together. */
        BY_EQUIVALENCE,
        BROADCAST,
        /** To the first subtask. */
        SINGLE
    }
}
