package org.flinkcypher.benchmark.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.benchmark.data.Answer;

/**
 * The output of a continuous query, in the form of {@code watch --format jsonl --marks}.
 *
 * @param loaded the second at which the initial answer was complete
 * @param ended the second at which the last one was
 */
public record Watched(double loaded, double ended, Answer initial, Answer last) {
    public static Watched of(List<Child.Line> lines) throws IOException, RunFailure {
        Answer initial = new Answer();
        Answer last = new Answer();
        double loaded = -1;
        for (Child.Line line : lines) {
            JsonNode change = Answer.JSON.readTree(line.text());
            boolean ofInitial = change.path("time").isNull();
            if (loaded < 0 && !(ofInitial && change.has("row"))) {
                loaded = line.seconds();
            }
            if (change.get("row") instanceof ObjectNode row) {
                if (change.get("binding") instanceof ObjectNode binding) {
                    row.setAll(binding);
                }
                for (Answer answer : ofInitial ? List.of(initial, last) : List.of(last)) {
                    answer.add(row, change.path("diff").asLong());
                }
            }
        }
        if (loaded < 0) {
            throw new RunFailure(RunFailure.WRONG_ANSWER, "no snapshot was completed");
        }
        return new Watched(loaded, lines.get(lines.size() - 1).seconds(), initial, last);
    }

    public Watched check(Path initialAnswer, Path finalAnswer) throws IOException, RunFailure {
        RunFailure.check(initial, Answer.read(initialAnswer), "before the changes");
        RunFailure.check(last, Answer.read(finalAnswer), "after the changes");
        return this;
    }

    public double changeSeconds() {
        return ended - loaded;
    }
}
