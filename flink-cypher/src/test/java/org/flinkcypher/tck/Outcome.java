package org.flinkcypher.tck;

import com.google.common.collect.HashMultiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.tck.Scenario.Phase;

/** What running a scenario came to. */
sealed interface Outcome {

    /** @param inOrder false for the sum of a continuous query's changes, which has no order */
    record Answer(List<String> columns, List<List<Object>> rows, boolean inOrder) implements Outcome {}

    record Raised(Phase phase, String message) implements Outcome {}

    static Outcome of(Supplier<Answer> run) {
        try {
            return run.get();
        } catch (QueryException e) {
            return new Raised(Phase.COMPILE_TIME, e.getMessage());
        } catch (EvaluationException e) {
            return new Raised(Phase.RUNTIME, e.getMessage());
        }
    }

    /** Says how this differs from what the scenario expects, if it does. */
    default Optional<String> difference(Scenario.Expected expected) {
        boolean agrees;
        if (expected instanceof Scenario.Rows rows) {
            agrees = this instanceof Answer answer && agree(rows, answer);
        } else {
            Phase phase = ((Scenario.Failure) expected).phase();
            agrees = this instanceof Raised raised && (phase == Phase.ANY_TIME || phase == raised.phase());
        }
        return agrees ? Optional.empty() : Optional.of("expected " + expected + "\nbut got " + this);
    }

    private static boolean agree(Scenario.Rows expected, Answer answer) {
        if (expected.columns().isEmpty()) {
            return answer.rows().isEmpty();
        }
        if (!HashMultiset.create(expected.columns()).equals(HashMultiset.create(answer.columns()))) {
            return false;
        }
        List<List<Object>> wanted = comparable(expected.rows(), expected.columns(), expected);
        List<List<Object>> got = comparable(answer.rows(), answer.columns(), expected);
        return (expected.ordered() && answer.inOrder())
                ? wanted.equals(got)
                : HashMultiset.create(wanted).equals(HashMultiset.create(got));
    }

    private static List<List<Object>> comparable(
            List<List<Object>> rows, List<String> columns, Scenario.Rows expected) {
        List<List<Object>> comparable = new ArrayList<>();
        for (List<Object> row : rows) {
            comparable.add(expected.columns().stream()
                    .map(name -> Notation.of(row.get(columns.indexOf(name)), expected.listsAreBags()))
                    .toList());
        }
        return comparable;
    }
}
