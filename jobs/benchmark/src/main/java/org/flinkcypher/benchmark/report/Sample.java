package org.flinkcypher.benchmark.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/**
 * One run of one engine.
 *
 * @param failure why there is no figure, or empty
 * @param setting the sizes and the machine: only samples that agree in it are compared
 * @param build the commit that was measured
 */
public record Sample(String row, String engine, Unit unit, double value, String failure, String setting, String build) {
    public static final String OURS = "flink-cypher";

    /** An earlier release of ours. */
    public static final String BASELINE = "baseline";

    /** Three significant digits. */
    public static String format(double value) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
