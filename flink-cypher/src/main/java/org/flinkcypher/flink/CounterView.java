package org.flinkcypher.flink;

import java.util.function.LongSupplier;
import org.apache.flink.metrics.Counter;

/** Shows Flink a count that plain Java code keeps. */
record CounterView(LongSupplier count) implements Counter {
    @Override
    public long getCount() {
        return count.getAsLong();
    }

    @Override
    public void inc() {
        inc(1);
    }

    @Override
    public void inc(long amount) {
        throw new UnsupportedOperationException("The count is kept elsewhere");
    }

    @Override
    public void dec() {
        inc(-1);
    }

    @Override
    public void dec(long amount) {
        inc(-amount);
    }
}
