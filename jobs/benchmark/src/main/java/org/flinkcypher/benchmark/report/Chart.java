package org.flinkcypher.benchmark.report;

import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An SVG of every ratio, as bars from 1 on a logarithmic axis. A bar to the left is a loss. */
public final class Chart {
    private static final int WIDTH = 860;
    private static final int LABELS_END = 210;
    private static final int ONE = 400;
    private static final int DECADE = 130;
    private static final int LINE = 18;
    private static final double LEAST = 0.05;
    private static final double MOST = 1000;

    private final StringBuilder bars = new StringBuilder();
    private int y = 2 * LINE;

    private Chart() {}

    public static String of(List<Comparison> comparisons) {
        Chart chart = new Chart();
        for (Comparison comparison : comparisons) {
            for (String peer : comparison.peers()) {
                chart.group(comparison.suite() + " against " + peer, comparison.ratios(peer));
            }
        }
        return chart.svg();
    }

    private void group(String title, Map<String, Double> ratios) {
        if (ratios.isEmpty()) {
            return;
        }
        y += LINE + LINE / 2;
        String mean = ratios.size() == 1 ? "" : ": " + Sample.format(Comparison.geometricMean(ratios)) + "×";
        bars.append(text(10, y, "font-weight='bold'", title + mean));
        ratios.forEach((row, ratio) -> {
            y += LINE;
            int end = x(ratio);
            bars.append(text(LABELS_END, y, "text-anchor='end'", row))
                    .append(String.format(
                            Locale.ROOT,
                            "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>\n",
                            Math.min(ONE, end),
                            y - 11,
                            Math.max(1, Math.abs(end - ONE)),
                            ratio >= 1 ? "#2a6fb0" : "#d1702a"))
                    .append(text(Math.max(ONE, end) + 5, y, "", Sample.format(ratio) + "×"));
        });
    }

    private String svg() {
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' width='" + WIDTH + "' height='"
                + (y + LINE) + "' font-family='sans-serif' font-size='12'>\n"
                + "<rect width='100%' height='100%' fill='white'/>\n");
        svg.append(text(ONE, LINE, "text-anchor='middle'", "How many times faster Flink Cypher is"));
        for (String tick : List.of("0.1", "1", "10", "100", "1000")) {
            int x = x(Double.parseDouble(tick));
            svg.append("<path d='M" + x + " " + (2 * LINE + 5) + "V" + (y + 5) + "' stroke='#ddd'/>\n")
                    .append(text(x, 2 * LINE, "text-anchor='middle' fill='#666'", tick + "×"));
        }
        return svg.append(bars).append("</svg>\n").toString();
    }

    private static int x(double ratio) {
        return ONE + (int) Math.round(DECADE * Math.log10(Math.max(LEAST, Math.min(MOST, ratio))));
    }

    private static String text(int x, int y, String attributes, String content) {
        return "<text x='" + x + "' y='" + y + "' " + attributes + ">"
                + XmlEscapers.xmlContentEscaper().escape(content) + "</text>\n";
    }
}
