package org.flinkcypher.expression;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.function.Containers;
import org.flinkcypher.function.Limits;
import org.flinkcypher.function.Operations;
import org.flinkcypher.ir.Expression.Quantifier;
import org.jspecify.annotations.Nullable;

/** Comprehensions, quantifiers and {@code reduce}. Each binds its item in a slot of the frame. */
final class ListLoops {
    private ListLoops() {}

    static Closure comprehension(int item, Closure list, Closure filter, Closure result) {
        return frame -> {
            Object source = list.evaluate(frame);
            if (source == null) {
                return null;
            }
            List<@Nullable Object> results = new ArrayList<>();
            long nested = 0;
            for (Object value : Containers.items(source)) {
                frame.bind(item, value);
                if (Boolean.TRUE.equals(Operations.truth(filter.evaluate(frame)))) {
                    Object mapped = result.evaluate(frame);
                    nested = mapped == value ? nested : Limits.countItems(mapped, nested);
                    results.add(mapped);
                }
            }
            return results;
        };
    }

    /** Stops at the first item that settles the answer. */
    static Closure quantified(Quantifier quantifier, int item, Closure list, Closure predicate) {
        boolean sought = quantifier != Quantifier.ALL;
        int settling = quantifier == Quantifier.SINGLE ? 2 : 1;
        return frame -> {
            Object source = list.evaluate(frame);
            if (source == null) {
                return null;
            }
            int found = 0;
            boolean open = false;
            for (Object value : Containers.items(source)) {
                frame.bind(item, value);
                Boolean truth = Operations.truth(predicate.evaluate(frame));
                if (truth == null) {
                    open = true;
                } else if (truth == sought && ++found == settling) {
                    return quantifier == Quantifier.ANY;
                }
            }
            return open
                    ? null
                    : Boolean.valueOf(quantifier == Quantifier.SINGLE ? found == 1 : quantifier != Quantifier.ANY);
        };
    }

    /** Checks the accumulator's size after 2, 4, 8... steps, which keeps a reduction that appends linear. */
    static Closure reduce(int accumulator, Closure initial, int item, Closure list, Closure step) {
        return frame -> {
            Object value = initial.evaluate(frame);
            Object source = list.evaluate(frame);
            if (source == null) {
                return null;
            }
            int steps = 0;
            for (Object next : Containers.items(source)) {
                frame.slots[accumulator] = value;
                frame.bind(item, next);
                value = step.evaluate(frame);
                if (Integer.bitCount(++steps) == 1 && steps > 1) {
                    Limits.checkNested(value);
                }
            }
            Limits.checkNested(value);
            return value;
        };
    }
}
