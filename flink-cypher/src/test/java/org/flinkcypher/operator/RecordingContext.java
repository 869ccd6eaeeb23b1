package org.flinkcypher.operator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.state.table.RowTable;

/** Hosts one operator and sums up its rows and errors. */
public class RecordingContext implements OperatorContext {
    public final Map<List<Object>, Long> rows = new HashMap<>();
    public final Map<String, Long> errors = new HashMap<>();
    public long emittedRows;

    private final boolean laterChanges;
    private final boolean mayRetract;
    private final StateSpace state = StateSpace.inMemory();
    private final Set<String> names = new HashSet<>();

    public RecordingContext(boolean laterChanges, boolean mayRetract) {
        this.laterChanges = laterChanges;
        this.mayRetract = mayRetract;
    }

    public static <K> void add(Map<K, Long> bag, K key, long weight) {
        bag.compute(key, (unused, before) -> {
            long sum = (before == null ? 0 : before) + weight;
            return sum == 0 ? null : sum;
        });
    }

    /** The rows in all tables that the operator has opened. */
    public long storedRows() {
        return names.stream()
                .map(name -> state.table(name, 0, 0))
                .mapToLong(RowTable::size)
                .sum();
    }

    @Override
    public void emit(Batch changes) {
        emittedRows += changes.size();
        for (int row = 0; row < changes.size(); row++) {
            add(rows, changes.row(row), changes.weight(row));
        }
    }

    @Override
    public void fail(EvaluationException error, List<Object> row, long weight) {
        add(errors, error.getMessage(), weight);
    }

    @Override
    public long time() {
        return Snapshots.INITIAL;
    }

    @Override
    public boolean hasLaterChanges() {
        return laterChanges;
    }

    @Override
    public boolean mayRetract() {
        return mayRetract;
    }

    @Override
    public StateSpace state() {
        return state;
    }

    @Override
    public String stateName(String part) {
        names.add(part);
        return part;
    }

    @Override
    public Shards shards() {
        return new Shards(4);
    }

    @Override
    public VersionedCsr index(int port) {
        throw new UnsupportedOperationException("The operator has no neighbours");
    }

    @Override
    public <T> T shared(String name, Class<T> type, Supplier<T> maker) {
        return maker.get();
    }

    @Override
    public int nextShard(VersionedCsr index) {
        return -1;
    }

    @Override
    public void feedBack(Batch changes) {
        throw new UnsupportedOperationException("The operator takes no rounds");
    }

    @Override
    public boolean owns(long key) {
        return true;
    }

    @Override
    public void checkCancelled() {}
}
