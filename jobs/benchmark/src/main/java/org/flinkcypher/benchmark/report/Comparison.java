package org.flinkcypher.benchmark.report;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The samples of one suite, by row and engine. */
public record Comparison(String suite, String target, List<Sample> samples) {
    List<String> peers() {
        return distinct(Sample::engine)
                .filter(engine -> !engine.equals(Sample.OURS))
                .toList();
    }

    /** How many times better we are than a peer, in the rows where every run of both gave a figure. */
    Map<String, Double> ratios(String peer) {
        Map<String, Double> ratios = new LinkedHashMap<>();
        distinct(Sample::row).forEach(row -> {
            List<Sample> ours = cell(row, Sample.OURS);
            List<Sample> theirs = cell(row, peer);
            if (isComplete(ours) && isComplete(theirs)) {
                ratios.put(row, ours.get(0).unit().advantage(median(ours), median(theirs)));
            }
        });
        return ratios;
    }

    static double geometricMean(Map<String, Double> ratios) {
        return Math.exp(
                ratios.values().stream().mapToDouble(Math::log).average().orElseThrow());
    }

    /** A suite that gives its own ratios has rows of several kinds, whose mean says nothing. */
    private boolean hasMean() {
        return peers().stream().anyMatch(peer -> ratios(peer).size() > 1)
                && samples.stream().noneMatch(sample -> sample.failure().isEmpty() && sample.unit() == Unit.TIMES);
    }

    public String markdown() {
        List<String> header = new ArrayList<>(List.of("", Sample.OURS));
        peers().forEach(peer -> header.addAll(List.of(peer, "ratio")));
        StringBuilder text = new StringBuilder("### " + suite + "\n\n" + target + "\n\n");
        text.append(line(header)).append(line(Collections.nCopies(header.size(), "---")));
        distinct(Sample::row).forEach(row -> {
            List<String> cells = new ArrayList<>(List.of(row, summary(cell(row, Sample.OURS))));
            for (String peer : peers()) {
                Double ratio = ratios(peer).get(row);
                cells.addAll(List.of(summary(cell(row, peer)), ratio == null ? "" : Sample.format(ratio) + "×"));
            }
            text.append(line(cells));
        });
        if (hasMean()) {
            List<String> cells = new ArrayList<>(List.of("**geometric mean**", ""));
            for (String peer : peers()) {
                Map<String, Double> ratios = ratios(peer);
                String mean =
                        ratios.isEmpty() ? "" : "**" + Sample.format(geometricMean(ratios)) + "×** of " + ratios.size();
                cells.addAll(List.of("", mean));
            }
            text.append(line(cells));
        }
        return text.append('\n').append(samples.get(0).setting()).append(".\n").toString();
    }

    private static String summary(List<Sample> cell) {
        if (!isComplete(cell)) {
            return String.join(
                    ", ",
                    cell.stream()
                            .map(Sample::failure)
                            .filter(text -> !text.isEmpty())
                            .distinct()
                            .toList());
        }
        String median = Sample.format(median(cell)) + " " + cell.get(0).unit().symbol();
        List<Double> values = cell.stream().map(Sample::value).sorted().toList();
        return cell.size() == 1
                ? median + " (1 run)"
                : median + " (" + Sample.format(values.get(0)) + "–" + Sample.format(values.get(values.size() - 1))
                        + ", " + values.size() + " runs)";
    }

    private static boolean isComplete(List<Sample> cell) {
        return !cell.isEmpty()
                && cell.stream().allMatch(sample -> sample.failure().isEmpty());
    }

    private static double median(List<Sample> cell) {
        return Quantiles.median().compute(cell.stream().map(Sample::value).toList());
    }

    private List<Sample> cell(String row, String engine) {
        return samples.stream()
                .filter(sample -> sample.row().equals(row) && sample.engine().equals(engine))
                .toList();
    }

    private Stream<String> distinct(Function<Sample, String> part) {
        return samples.stream().map(part).distinct();
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
