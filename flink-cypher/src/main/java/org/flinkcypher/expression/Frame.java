package org.flinkcypher.expression;

import org.flinkcypher.function.Limits;
import org.jspecify.annotations.Nullable;

/** The values of one row, followed by those of the variables that its list expressions bind. */
final class Frame {
    final @Nullable Object[] slots;
    int iterations;

    Frame(int slotCount) {
        slots = new Object[slotCount];
    }

    /** Moves a list expression on to its next item. */
    void bind(int slot, @Nullable Object item) {
        PausableThread.offerPause();
        if (++iterations > Limits.ITERATIONS) {
            throw Limits.exceeded("An expression would visit more than %,d list items for one row", Limits.ITERATIONS);
        }
        slots[slot] = item;
    }
}
