package org.flinkcypher.expression;

import org.flinkcypher.function.Containers;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Entity;
import org.jspecify.annotations.Nullable;

/** A label test that remembers its answers: a graph has few sets of labels, and rows often share the very object. */
final class LabelCheck {
    private static final int SLOTS = 64;

    private final LabelTest test;
    private final @Nullable Object[] seen = new Object[SLOTS];
    private final boolean[] answers = new boolean[SLOTS];

    LabelCheck(LabelTest test) {
        this.test = test;
    }

    @Nullable
    Boolean test(@Nullable Object target) {
        return target == null ? null : Boolean.valueOf(test.holdsFor(Containers.labels(target)));
    }

    /** The column's hash picks the slot. */
    @Nullable
    Boolean test(Column targets, int row) {
        Object target = targets.get(row);
        if (target == null || target instanceof Entity) {
            return test(target);
        }
        int slot = (int) targets.bits(row) & (SLOTS - 1);
        if (seen[slot] != target && !target.equals(seen[slot])) {
            answers[slot] = test.holdsFor(Containers.labels(target));
            seen[slot] = target;
        }
        return answers[slot];
    }
}
