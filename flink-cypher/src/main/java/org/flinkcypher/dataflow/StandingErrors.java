package org.flinkcypher.dataflow;

import java.util.Arrays;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * The errors whose rows still exist, for each query. Every subtask of the result knows how many there are. The one that
 * owns {@link #KEY} also keeps the faults in keyed state, so that it can always name a row that is still at fault.
 */
public final class StandingErrors {
    public static final long KEY = 0;

    private final Dataflow dataflow;
    private final StateSpace state;
    private final long[] counts;

    /** Null where it has yet to be looked for. */
    private final @Nullable Fault[] examples;

    public StandingErrors(Dataflow dataflow, StateSpace state) {
        this.dataflow = dataflow;
        this.state = state;
        counts = new long[dataflow.results().size()];
        examples = new Fault[counts.length];
    }

    public void count(int query, long change) {
        counts[query] += change;
    }

    public long count(int query) {
        return counts[query];
    }

    public void add(int query, Batch changes) {
        long[] keys = new long[changes.size()];
        Arrays.fill(keys, KEY);
        faults(name(query)).add(keys, changes);
        for (int row = 0; examples[query] != null && row < changes.size(); row++) {
            if (changes.weight(row) < 0 && Fault.read(changes.row(row)).equals(examples[query])) {
                examples[query] = null;
            }
        }
    }

    /** One of the query's errors, the same for as long as it stands. Null in all subtasks but one. */
    public @Nullable QueryError example(int query) {
        if (examples[query] == null) {
            faults(name(query)).scan((keys, rows) -> examples[query] = Fault.leastAmong(examples[query], rows));
        }
        Fault example = examples[query];
        return example == null ? null : dataflow.describe(query, example);
    }

    /** Drops the restored faults of a query, which name the steps of a plan that is about to be rebuilt. */
    public void forget(String query) {
        faults(query).clear();
    }

    private String name(int query) {
        return dataflow.results().get(query).name();
    }

    private Csr faults(String query) {
        return state.csr("faults/" + query, Fault.WIDTH);
    }
}
