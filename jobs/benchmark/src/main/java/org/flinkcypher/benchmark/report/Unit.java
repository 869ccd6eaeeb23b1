package org.flinkcypher.benchmark.report;

/** What a figure counts. */
public enum Unit {
    CHANGES_A_SECOND("changes/s"),
    CALLS_A_SECOND("calls/s"),
    SECONDS("s"),
    MILLISECONDS("ms"),
    MICROSECONDS("µs"),
    BYTES("bytes"),
    MEGABYTES("MB"),
    TIMES("×");

    private final String symbol;

    Unit(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    /** How many times better the first figure is than the second. */
    double advantage(double ours, double theirs) {
        return this == CHANGES_A_SECOND || this == CALLS_A_SECOND ? ours / theirs : theirs / ours;
    }
}
