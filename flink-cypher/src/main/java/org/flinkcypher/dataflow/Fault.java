package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * An error of one row in one step. It says nothing of queries, since several may share the step: {@link QuerySource} puts
 * it into the words of each. It travels and is stored as a row of five columns, so that a retraction cancels it.
 *
 * @param site an index into {@link org.flinkcypher.operator.OperatorSpec#sites()}, or -1
 * @param row the step's input columns: an integer as it is, since it may be an id, a node as its id in a list, and any other
 *     value as a short text
 */
public record Fault(int step, int site, ErrorCode code, String message, List<Object> row) {
    public static final int WIDTH = 5;

    public static Fault of(int step, int site, EvaluationException error, List<Object> row) {
        List<Object> brief = new ArrayList<>(row.size());
        for (Object value : row) {
            if (value instanceof NodeValue node) {
                brief.add(List.of(node.id()));
            } else {
                brief.add(value == null || value instanceof Long ? value : ValueText.brief(value));
            }
        }
        error.culprits().forEach(node -> brief.add(List.of(node)));
        return new Fault(step, site, error.code(), error.error().message(), brief);
    }

    @SuppressWarnings("unchecked")
    static Fault read(List<Object> values) {
        return new Fault(
                ((Long) values.get(0)).intValue(),
                ((Long) values.get(1)).intValue(),
                ErrorCode.valueOf((String) values.get(2)),
                (String) values.get(3),
                (List<Object>) values.get(4));
    }

    public List<Object> values() {
        return List.of((long) step, (long) site, code.name(), message, row);
    }

    /** Of several faults the least is shown, so that arrival order decides nothing. */
    public static Fault least(@Nullable Fault one, Fault other) {
        return one != null && Ordering.STRICT.compare(one.values(), other.values()) <= 0 ? one : other;
    }

    /** The least of {@code one} and those rows whose weight is positive. */
    static @Nullable Fault leastAmong(@Nullable Fault one, Batch faults) {
        Fault least = one;
        for (int row = 0; row < faults.size(); row++) {
            if (faults.weight(row) > 0) {
                least = least(least, read(faults.row(row)));
            }
        }
        return least;
    }
}
