package org.flinkcypher.operator.join;

import java.io.Serializable;

/**
 * Limits a join to some of the rows of each key. The right rows have a {@linkplain org.flinkcypher.value.Magnitudes sort key} in their second
 * column, by which their index is then sorted. The join's condition must itself rule out all pairs outside the range.
 */
public sealed interface KeyRange extends Serializable {
    /** The left rows have such a column too, and the right one's magnitude is at most so far below and above it. */
    record Window(double below, double above) implements KeyRange {}

    /**
     * The right value is compared with the left row's operand. When just that changes, as a hub's average does, only
     * the right rows between its old and its new value are read.
     *
     * @param isLowerBound whether the right value must be above it
     */
    record Threshold(boolean isLowerBound) implements KeyRange {}
}
