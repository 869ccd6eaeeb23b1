package org.flinkcypher.benchmark.client;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** The times of calls that some clients make one after another. */
public record Load(List<Double> milliseconds, Duration length) {
    public interface Call {
        void make(int number) throws Exception;
    }

    /** The first half of the time warms up. */
    public static Load of(int clients, Duration length, Call call) throws Exception {
        Duration half = length.dividedBy(2);
        long warm = System.nanoTime() + half.toNanos();
        AtomicInteger numbers = new AtomicInteger();
        Callable<List<Double>> client = () -> {
            List<Double> times = new ArrayList<>();
            while (times.isEmpty() || System.nanoTime() - warm < half.toNanos()) {
                long start = System.nanoTime();
                call.make(numbers.getAndIncrement());
                if (start - warm >= 0) {
                    times.add((System.nanoTime() - start) / 1e6);
                }
            }
            return times;
        };
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            List<Double> all = new ArrayList<>();
            for (Future<List<Double>> times : threads.invokeAll(Collections.nCopies(clients, client))) {
                all.addAll(times.get());
            }
            return new Load(all, half);
        } finally {
            threads.shutdown();
        }
    }

    public double callsASecond() {
        return milliseconds.size() * 1e9 / length.toNanos();
    }

    public double mean() {
        return Stats.meanOf(milliseconds);
    }

    public double percentile(int index) {
        return Quantiles.percentiles().index(index).compute(milliseconds);
    }
}
