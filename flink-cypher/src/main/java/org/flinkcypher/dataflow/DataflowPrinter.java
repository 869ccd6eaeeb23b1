package org.flinkcypher.dataflow;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Renders a dataflow, one operator a line, each above its inputs. */
public final class DataflowPrinter {
    /** Listing so many takes a minute or more. */
    private static final double VERY_MANY_ROWS = 1e9;

    private final Dataflow dataflow;

    public DataflowPrinter(Dataflow dataflow) {
        this.dataflow = dataflow;
    }

    /** The text of {@code explain}, with a remark at the end of each step's line. */
    public String text(IntFunction<String> remarks) {
        StringBuilder out = new StringBuilder();
        Set<Integer> printed = new HashSet<>();
        for (ResultSpec result : dataflow.results()) {
            out.append(oneLine("Result " + result.name() + ": " + String.join(", ", result.columns())))
                    .append('\n');
            print(new Step.Input(result.step(), Exchange.LOCAL), 1, printed, remarks, out);
        }
        dataflow.labels().stream()
                .filter(label -> label.rows() > VERY_MANY_ROWS)
                .max(Comparator.comparingDouble(Dataflow.Label::rows))
                .ifPresent(
                        label -> out.append("Warning: ")
                                .append(oneLine(title(label)))
                                .append(" may list about ")
                                .append(rounded(label.rows()))
                                .append(
                                        " rows. Start from fewer nodes, bound the length, or ask only for a count or for DISTINCT ends.\n"));
        return out.toString();
    }

    private static String rounded(double rows) {
        BigDecimal digits = BigDecimal.valueOf(Math.ceil(rows)).round(new MathContext(2));
        return rows < 1e12 ? String.format(Locale.ROOT, "%,.0f", digits) : String.format(Locale.ROOT, "%.0e", digits);
    }

    private void print(
            Step.Input input, int depth, Set<Integer> printed, IntFunction<String> remarks, StringBuilder out) {
        int step = input.step();
        out.append("  ".repeat(depth));
        if (!printed.add(step)) {
            out.append("Rows of #").append(step).append(arrival(input)).append('\n');
            return;
        }
        Dataflow.Label label = dataflow.labels().get(step);
        out.append(oneLine(title(label)))
                .append("  [#")
                .append(step)
                .append(arrival(input))
                .append(label.rows() < 0 ? "" : "; about " + rounded(label.rows()) + " rows")
                .append("; state: ")
                .append(oneLine(label.state()))
                .append(']')
                .append(remarks.apply(step))
                .append('\n');
        for (Step.Input next : dataflow.steps().get(step).inputs()) {
            print(next, depth + 1, printed, remarks, out);
        }
    }

    String mermaid() {
        StringBuilder out = new StringBuilder("flowchart TD\n");
        for (int step = 0; step < dataflow.steps().size(); step++) {
            out.append("  s%d[\"%s\"]\n"
                    .formatted(step, escaped(title(dataflow.labels().get(step)))));
            for (Step.Input input : dataflow.steps().get(step).inputs()) {
                String arrow = input.exchange().equals(Exchange.LOCAL) ? "-->" : "==>";
                out.append("  s%d %s s%d\n".formatted(input.step(), arrow, step));
            }
        }
        for (int query = 0; query < dataflow.results().size(); query++) {
            ResultSpec result = dataflow.results().get(query);
            out.append("  s%d ==> r%d([\"Result %s\"])\n".formatted(result.step(), query, escaped(result.name())));
        }
        return out.toString();
    }

    private static String title(Dataflow.Label label) {
        return (label.name() + " " + label.details()).strip();
    }

    private static String arrival(Step.Input input) {
        return switch (input.exchange().kind()) {
            case LOCAL -> "";
            case DEALT -> ", its hubs in blocks";
            case BROADCAST -> ", replicated to every subtask";
            case BY_IDENTITY, BY_EQUIVALENCE, SINGLE -> ", shuffled";
        };
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }

    /** Names come from the query, so all but plain characters go in as Mermaid's entity codes. */
    private static String escaped(String text) {
        return text.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || " .,:_-=()[]*".indexOf(c) >= 0
                        ? Character.toString(c)
                        : "#" + c + ";")
                .collect(Collectors.joining());
    }
}
