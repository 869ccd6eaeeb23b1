package org.flinkcypher.dataflow;

import java.util.Arrays;
import java.util.function.Function;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * Those errors of one query whose rows still exist. Every subtask of the result knows how many there are. The one that
 * owns {@link #KEY} also keeps the faults in keyed state, so that it can always name a row that is still at fault.
 */
public final class StandingErrors {
    public static final long KEY = 0;

    private final String name;
    private final Function<Fault, QueryError> describe;
    private final StateSpace state;
    private long count;
    /** Null where it has yet to be looked for. */
    private @Nullable Fault example;

    public StandingErrors(Dataflow dataflow, int query, StateSpace state) {
        this.state = state;
        name = stateName(dataflow.results().get(query).name());
        describe = fault -> dataflow.describe(query, fault);
    }

    /** Drops the restored faults of a query, which name the steps of a plan that is about to be rebuilt. */
    public static void forget(StateSpace state, String query) {
        state.drop(stateName(query)::equals);
    }

    public void count(long change) {
        count += change;
    }

    public long count() {
        return count;
    }

    public void add(Batch changes) {
        long[] keys = new long[changes.size()];
        Arrays.fill(keys, KEY);
        faults().add(keys, changes);
        for (int row = 0; example != null && row < changes.size(); row++) {
            if (changes.weight(row) < 0 && Fault.read(changes.row(row)).equals(example)) {
                example = null;
            }
        }
    }

    /** One of the errors, the same for as long as it stands. Null in all subtasks but one. */
    public @Nullable QueryError example() {
        if (example == null) {
            faults().scan((keys, rows) -> example = Fault.leastAmong(example, rows));
        }
        return example == null ? null : describe.apply(example);
    }

    private Csr faults() {
        return state.csr(name, Fault.WIDTH);
    }

    private static String stateName(String query) {
        return "faults/" + query;
    }
}
