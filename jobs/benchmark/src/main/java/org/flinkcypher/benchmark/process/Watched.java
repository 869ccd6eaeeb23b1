package org.flinkcypher.benchmark.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flinkcypher.benchmark.data.Answer;

/**
 * The output of continuous queries, in the form of {@code watch --format jsonl --marks}. A row also holds its binding
 * and, where there are several queries, the name of its own as {@code query}.
 *
 * @param loaded the second at which all initial answers were complete
 * @param ended the second at which the last ones were
 */
public record Watched(double loaded, double ended, Answer initial, Answer last) {
    public static Watched of(Stream<Child.Line> lines) throws IOException, RunFailure {
        Sums sums = new Sums();
        lines.forEachOrdered(sums::add);
        if (sums.loaded.isEmpty()) {
            throw new RunFailure(RunFailure.WRONG_ANSWER, "no snapshot was completed");
        }
        return new Watched(
                Collections.max(sums.loaded.values()),
                sums.ended,
                answer(List.of(sums.initial)),
                answer(List.of(sums.initial, sums.later)));
    }

    public Watched check(Path initialAnswer, Path finalAnswer) throws IOException, RunFailure {
        RunFailure.check(initial, Answer.read(initialAnswer), "before the changes");
        RunFailure.check(last, Answer.read(finalAnswer), "after the changes");
        return this;
    }

    public double changeSeconds() {
        return ended - loaded;
    }

    private static Answer answer(List<Map<String, Long>> parts) throws IOException {
        Answer answer = new Answer();
        for (Map<String, Long> part : parts) {
            for (Map.Entry<String, Long> sum : part.entrySet()) {
                JsonNode change = Answer.JSON.readTree(sum.getKey());
                ObjectNode row = (ObjectNode) change.get("row");
                if (change.get("binding") instanceof ObjectNode binding) {
                    row.setAll(binding);
                }
                if (change.has("query")) {
                    row.set("query", change.get("query"));
                }
                answer.add(row, sum.getValue());
            }
        }
        return answer;
    }

    /** Most of millions of lines cancel, so they are summed as text, and only the rest is parsed. */
    private static final class Sums {
        private static final Pattern TIME_AND_DIFF = Pattern.compile("\"time\":(null|-?\\d+)(?:,\"diff\":(-?\\d+),)?");

        final Map<String, Long> initial = new HashMap<>();
        final Map<String, Long> later = new HashMap<>();

        /** By what stands before the time, which names the query. */
        final Map<String, Double> loaded = new HashMap<>();

        double ended;

        void add(Child.Line line) {
            Matcher found = TIME_AND_DIFF.matcher(line.text());
            if (!found.find()) {
                throw new IllegalArgumentException("Neither a change nor a mark: " + line.text());
            }
            String query = line.text().substring(0, found.start());
            boolean ofInitial = found.group(1).equals("null");
            String diff = found.group(2);
            if (!ofInitial || diff == null) {
                loaded.putIfAbsent(query, line.seconds());
            }
            if (diff != null) {
                (ofInitial ? initial : later)
                        .merge(
                                query + line.text().substring(found.end()),
                                Long.parseLong(diff),
                                (before, added) -> before + added == 0 ? null : before + added);
            }
            ended = line.seconds();
        }
    }
}
