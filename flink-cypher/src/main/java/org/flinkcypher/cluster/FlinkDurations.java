package org.flinkcypher.cluster;

import java.time.Duration;
import org.apache.flink.util.TimeUtils;

/** Durations as Flink's settings write them, such as {@code 500ms} or {@code 10 min}. */
public final class FlinkDurations {
    private FlinkDurations() {}

    /**
     * @throws IllegalArgumentException if the text is none
     * @throws ArithmeticException if it is too long
     */
    public static Duration parse(String text) {
        return TimeUtils.parseDuration(text);
    }

    public static String format(Duration duration) {
        return TimeUtils.formatWithHighestUnit(duration);
    }
}
