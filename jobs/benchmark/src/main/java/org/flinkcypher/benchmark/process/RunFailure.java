package org.flinkcypher.benchmark.process;

import java.util.Optional;
import org.flinkcypher.benchmark.data.Answer;

/** A run that gives no figure. It is recorded as such, and the benchmark goes on. */
public final class RunFailure extends Exception {
    private static final long serialVersionUID = 1L;

    static final String WRONG_ANSWER = "wrong answer";

    private final String summary;

    /** The summary is short enough for a table's cell. */
    public RunFailure(String summary, String detail) {
        super(summary + ": " + detail);
        this.summary = summary;
    }

    public static void check(Answer actual, Answer expected, String when) throws RunFailure {
        Optional<String> difference = actual.differenceFrom(expected);
        if (difference.isPresent()) {
            throw new RunFailure(WRONG_ANSWER, when + ", " + difference.get());
        }
    }

    public boolean isWrongAnswer() {
        return summary.equals(WRONG_ANSWER);
    }

    public String summary() {
        return summary;
    }
}
