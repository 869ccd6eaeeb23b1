package org.flinkcypher.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.testing.PagedState;

/** All subtasks of one operator over paged state, which can be restored at another parallelism. */
public final class ShardedOperator {
    public static final long BUDGET = 3 << 20;

    public final PagedState state = new PagedState(BUDGET);
    /** Sums up what all subtasks have emitted. */
    public final RecordingContext output;

    /** The most that the subtasks have accounted for between two batches. */
    public long mostHeapBytes;

    private final OperatorSpec spec;
    private final Function<Batch, long[]> routing;
    private final Random random;
    private final List<Operator> subtasks = new ArrayList<>();
    private List<StateSpace> spaces = List.of();

    public ShardedOperator(OperatorSpec spec, RecordingContext output, Function<Batch, long[]> routing, Random random) {
        this.spec = spec;
        this.output = output;
        this.routing = routing;
        this.random = random;
        start();
    }

    private void start() {
        spaces = state.open(1 + random.nextInt(3));
        subtasks.clear();
        for (StateSpace space : spaces) {
            subtasks.add(spec.create(new Subtask(subtasks.size(), space)));
        }
    }

    public void accept(Batch rows) {
        int parallelism = subtasks.size();
        Batch[] shares =
                rows.split(PagedState.SHARDS.subtasks(routing.apply(rows), rows.size(), parallelism), parallelism);
        for (int subtask = 0; subtask < parallelism; subtask++) {
            if (!shares[subtask].isEmpty()) {
                subtasks.get(subtask).accept(0, shares[subtask]);
            }
        }
        mostHeapBytes = Math.max(mostHeapBytes, state.heapBytes());
    }

    /** Takes rows of the initial snapshot, and now and then a checkpoint, from which it may go on as new operators. */
    public void acceptWithCheckpoints(Batch rows) {
        accept(rows);
        if (random.nextInt(3) == 0) {
            subtasks.forEach(Operator::suspend);
            long emitted = output.emittedRows;
            subtasks.forEach(Operator::suspend);
            assertThat(output.emittedRows).as("rows after a second suspend").isEqualTo(emitted);
            spaces.forEach(StateSpace::flush);
            if (random.nextInt(3) > 0) {
                start();
            }
        }
    }

    /** Ends the snapshot, and may go on as new operators. */
    public void endSnapshot() {
        subtasks.forEach(Operator::endSnapshot);
        subtasks.forEach(Operator::save);
        spaces.forEach(StateSpace::flush);
        if (random.nextBoolean()) {
            start();
        }
    }

    private final class Subtask extends RecordingContext {
        private final int index;
        private final StateSpace space;

        Subtask(int index, StateSpace space) {
            super(output.hasLaterChanges(), output.mayRetract());
            this.index = index;
            this.space = space;
        }

        @Override
        public void emit(Batch changes) {
            output.emit(changes);
        }

        @Override
        public void fail(EvaluationException error, List<Object> row, long weight) {
            output.fail(error, row, weight);
        }

        @Override
        public StateSpace state() {
            return space;
        }

        @Override
        public Shards shards() {
            return PagedState.SHARDS;
        }

        @Override
        public boolean owns(long key) {
            return PagedState.SHARDS.subtask(key, spaces.size()) == index;
        }
    }
}
