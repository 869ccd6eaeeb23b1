package org.flinkcypher.store;

import static org.flinkcypher.graph.Snapshots.INITIAL;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.StateSpace;

/**
 * Remembers the rows that each query has emitted, so that its output goes on seamlessly under another plan.
 *
 * <p>A rebuilt plan reports its whole answer again. From then until the first snapshot after the old frontier, rows go to
 * {@code owed}, which starts as the negation of what was emitted. At that snapshot it holds exactly the difference.
 */
public final class EmittedResults implements ResultCollector.Listener {
    private final List<Shape> shapes;
    private final long every;
    private final StateSpace state;
    private final ResultCollector.Listener out;
    private boolean loaded;
    private long frontier = INITIAL;
    private boolean owing;

    private record Shape(String name, List<String> columns, boolean hasBinding) {
        int width() {
            return columns.size() + (hasBinding ? 1 : 0);
        }

        void write(DataOutput out) throws IOException {
            out.writeUTF(name);
            Memos.writeList(columns, Memos::writeText, out);
            out.writeBoolean(hasBinding);
        }

        static Shape read(DataInput in) throws IOException {
            return new Shape(in.readUTF(), Memos.readList(Memos::readText, in), in.readBoolean());
        }
    }

    public EmittedResults(List<ResultSpec> results, long every, StateSpace state, ResultCollector.Listener out) {
        this.every = every;
        this.state = state;
        this.out = out;
        shapes = results.stream()
                .map(result -> new Shape(result.name(), result.columns(), result.hasBinding()))
                .toList();
    }

    @Override
    public void rows(int query, long time, Batch changes) {
        if (owing && time > frontier) {
            closedThrough(time - 1);
        }
        if (owing) {
            add(owed(shapes.get(query)), changes);
        } else {
            emit(query, time, changes);
        }
    }

    @Override
    public void closedThrough(long time) {
        long snapshot = Snapshots.atOrBefore(time, every);
        if (loaded && snapshot <= frontier) {
            return;
        }
        if (owing) {
            settle(frontier == INITIAL ? snapshot : Snapshots.showing(frontier + 1, every));
        }
        loaded = true;
        frontier = snapshot;
        out.closedThrough(snapshot);
    }

    public byte[] checkpoint() {
        state.flush();
        return Memos.encode(this, EmittedResults::write);
    }

    /** With {@code rebuilds}, the plan is about to report its whole answer again. Returns where each query resumes. */
    public List<Resumption> restore(byte[] memo, boolean rebuilds) {
        List<Shape> before = Memos.decode(memo, this::read);
        for (Shape old : before) {
            if (!shapes.contains(old)) {
                requireGone(old);
                emitted(old).clear();
                owed(old).clear();
            }
        }
        if (rebuilds && loaded) {
            owing = true;
            for (Shape shape : shapes) {
                owed(shape).clear();
                emitted(shape).scan((keys, rows) -> owed(shape).add(keys.clone(), rows.negated()));
            }
        }
        boolean unrecorded = Memos.versionOf(memo) == 1;
        return shapes.stream()
                .map(shape ->
                        new Resumption(before.contains(shape), !emitted(shape).isEmpty(), frontier, unrecorded))
                .toList();
    }

    private void requireGone(Shape old) {
        if (shapes.stream().anyMatch(shape -> shape.name().equals(old.name()))) {
            throw new RestoreException("The query " + old.name() + " has emitted rows with the columns " + old.columns()
                    + ", which rows with other columns cannot retract. Give the edited query a new name.");
        }
    }

    private void settle(long snapshot) {
        owing = false;
        for (int query = 0; query < shapes.size(); query++) {
            int index = query;
            Csr owed = owed(shapes.get(query));
            owed.scan((keys, rows) -> emit(index, snapshot, rows));
            owed.clear();
        }
    }

    private void emit(int query, long time, Batch changes) {
        add(emitted(shapes.get(query)), changes);
        out.rows(query, time, changes);
    }

    private static void add(Csr target, Batch rows) {
        target.add(rows.keys(IntStream.range(0, rows.width()).toArray()), rows);
    }

    private Csr emitted(Shape shape) {
        return state.csr("emitted/" + shape.name(), shape.width());
    }

    private Csr owed(Shape shape) {
        return state.csr("owed/" + shape.name(), shape.width());
    }

    private void write(DataOutput target) throws IOException {
        target.writeBoolean(loaded);
        target.writeLong(frontier);
        target.writeBoolean(owing);
        Memos.writeList(shapes, Shape::write, target);
    }

    private List<Shape> read(DataInput in) throws IOException {
        loaded = in.readBoolean();
        frontier = in.readLong();
        owing = in.readBoolean();
        return Memos.readList(Shape::read, in);
    }
}
