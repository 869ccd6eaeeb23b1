package org.flinkcypher.function;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;

/** The list that {@code range()} gives. It takes no room. */
final class IntegerRange extends AbstractList<Object> implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1L;

    private final long start;
    private final long step;
    private final int size;

    IntegerRange(long start, long end, long step) {
        if (step == 0) {
            throw new EvaluationException(ErrorCode.INVALID_ARGUMENT, "range() cannot take a step of 0");
        }
        this.start = start;
        this.step = step;
        if (step > 0 ? start > end : start < end) {
            size = 0;
        } else {
            long steps = Long.divideUnsigned(step > 0 ? end - start : start - end, step > 0 ? step : -step);
            if (Long.compareUnsigned(steps, Limits.ITEMS) >= 0) {
                throw Limits.exceeded("range() would hold more than %,d items", Limits.ITEMS);
            }
            size = (int) steps + 1;
        }
    }

    @Override
    public Object get(int index) {
        return start + step * Objects.checkIndex(index, size);
    }

    @Override
    public int size() {
        return size;
    }
}
