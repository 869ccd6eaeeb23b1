package org.flinkcypher.store;

import static org.flinkcypher.graph.Snapshots.INITIAL;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.StandingErrors;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each query's changes go out, so that its output only ever sums to a true answer. Changes that must wait are
 * netted in {@code unsent}, and go out together in the first snapshot that may show them. They wait for two reasons:
 *
 * <ul>
 *   <li>The query is failing: some of its {@link StandingErrors} have not been retracted.
 *   <li>The plan has been rebuilt, and reports its whole answer again. {@code unsent} then starts as the negation of what
 *       was emitted, so that at the first snapshot after the old frontier it holds exactly the difference.
 * </ul>
 */
public final class EmittedResults implements ResultCollector.Listener, ResultCollector.ErrorListener {
    private final List<Answer> answers = new ArrayList<>();
    private final List<Shape> shapes;
    private final long every;
    private final boolean remembers;
    private final StateSpace state;
    private final Output out;
    private boolean loaded;
    private long frontier = INITIAL;
    private boolean rebuilding;
    /** Whether a rebuilt plan has yet to finish its initial snapshot. */
    private boolean awaitsReplay;

    public interface Output {
        void emit(int query, ResultMessage message);

        void recovered(int query, long time);

        /** Every query has either its answer or its error for the snapshots up to this one. */
        void closedThrough(long time);
    }

    private static final class Answer {
        final int query;
        final Shape shape;
        final StandingErrors errors;

        /** The first snapshot of the present failure, or {@link Snapshots#NEVER}. */
        long failingSince = Snapshots.NEVER;

        boolean isTold;

        @Nullable
        QueryError told;

        Answer(int query, Shape shape, StandingErrors errors) {
            this.query = query;
            this.shape = shape;
            this.errors = errors;
        }

        boolean hasErrors() {
            return errors.count() != 0;
        }

        boolean isFailing() {
            return failingSince != Snapshots.NEVER;
        }
    }

    private record Failure(String query, long since, long errors) {
        void write(DataOutput out) throws IOException {
            out.writeUTF(query);
            out.writeLong(since);
            out.writeLong(errors);
        }

        static Failure read(DataInput in) throws IOException {
            return new Failure(in.readUTF(), in.readLong(), in.readLong());
        }
    }

    private record Metadata(
            boolean loaded,
            long frontier,
            boolean rebuilding,
            boolean awaitsReplay,
            List<Shape> shapes,
            List<Failure> failures) {
        void write(DataOutput out) throws IOException {
            out.writeBoolean(loaded);
            out.writeLong(frontier);
            out.writeBoolean(rebuilding);
            out.writeBoolean(awaitsReplay);
            MetadataCodec.writeList(shapes, Shape::write, out);
            MetadataCodec.writeList(failures, Failure::write, out);
        }

        static Metadata read(DataInput in, int version) throws IOException {
            return new Metadata(
                    in.readBoolean(),
                    in.readLong(),
                    in.readBoolean(),
                    version > 1 && in.readBoolean(),
                    MetadataCodec.readList(Shape::read, in),
                    version == 1 ? List.of() : MetadataCodec.readList(Failure::read, in));
        }
    }

    private record Shape(String name, List<String> columns, boolean hasBinding) {
        int width() {
            return columns.size() + (hasBinding ? 1 : 0);
        }

        void write(DataOutput out) throws IOException {
            out.writeUTF(name);
            MetadataCodec.writeList(columns, MetadataCodec::writeText, out);
            out.writeBoolean(hasBinding);
        }

        static Shape read(DataInput in) throws IOException {
            return new Shape(in.readUTF(), MetadataCodec.readList(MetadataCodec::readText, in), in.readBoolean());
        }
    }

    /** @param remembers whether to keep the emitted rows, which a restore under another plan needs */
    public EmittedResults(Dataflow dataflow, long every, boolean remembers, StateSpace state, Output out) {
        this.every = every;
        this.remembers = remembers;
        this.state = state;
        this.out = out;
        shapes = dataflow.results().stream()
                .map(result -> new Shape(result.name(), result.columns(), result.hasBinding()))
                .toList();
        shapes.forEach(shape ->
                answers.add(new Answer(answers.size(), shape, new StandingErrors(dataflow, answers.size(), state))));
    }

    @Override
    public void count(int query, long time, long change) {
        begin(time);
        answers.get(query).errors.count(change);
    }

    @Override
    public void faults(int query, long time, Batch changes) {
        begin(time);
        answers.get(query).errors.add(changes);
    }

    @Override
    public void rows(int query, long time, Batch changes) {
        begin(time);
        Answer answer = answers.get(query);
        if (rebuilding || answer.isFailing() || answer.hasErrors()) {
            add(unsent(answer.shape), changes);
        } else {
            emit(answer, time, changes);
        }
    }

    /** A rebuilt answer is settled before a later snapshot adds to it. */
    private void begin(long time) {
        if (rebuilding && time > frontier) {
            closedThrough(time - 1);
        }
    }

    @Override
    public void closedThrough(long time) {
        long snapshot = Snapshots.atOrBefore(time, every);
        awaitsReplay = false;
        if (loaded && snapshot <= frontier) {
            if (snapshot == frontier) {
                repeatFrontier();
            }
            return;
        }
        long first = rebuilding && frontier != INITIAL ? Snapshots.showing(frontier + 1, every) : snapshot;
        for (Answer answer : answers) {
            if (answer.hasErrors()) {
                fail(answer, first);
            } else {
                catchUp(answer, first);
                out.emit(answer.query, new ResultMessage.Complete(snapshot));
            }
        }
        rebuilding = false;
        loaded = true;
        frontier = snapshot;
        out.closedThrough(snapshot);
    }

    /** Says where a restore has left the queries. A rebuilt plan does so itself, once it is back at the frontier. */
    public void resume() {
        if (loaded && !awaitsReplay) {
            repeatFrontier();
        }
    }

    private void repeatFrontier() {
        answers.stream()
                .filter(answer -> answer.isFailing() && answer.hasErrors())
                .forEach(this::tell);
        out.closedThrough(frontier);
    }

    private void fail(Answer answer, long snapshot) {
        if (!answer.isFailing()) {
            // Other subtasks may have emitted rows since this one's last mark, and those wait for it.
            if (loaded && !rebuilding && snapshot != INITIAL && snapshot - every > frontier) {
                out.emit(answer.query, new ResultMessage.Complete(snapshot - every));
            }
            answer.failingSince = snapshot;
        }
        tell(answer);
    }

    private void tell(Answer answer) {
        QueryError error = answer.errors.example();
        if (!answer.isTold || !Objects.equals(error, answer.told)) {
            answer.isTold = true;
            answer.told = error;
            out.emit(answer.query, new ResultMessage.Failing(answer.failingSince, error));
        }
    }

    private void catchUp(Answer answer, long snapshot) {
        if (rebuilding || answer.isFailing()) {
            Csr unsent = unsent(answer.shape);
            unsent.scan((keys, rows) -> emit(answer, snapshot, rows));
            unsent.clear();
        }
        if (answer.isFailing()) {
            answer.failingSince = Snapshots.NEVER;
            answer.isTold = false;
            out.recovered(answer.query, snapshot);
        }
    }

    /** An estimate of the rows that are remembered or held back for a query, and its errors. Any thread may ask. */
    public long stateBytes(int query) {
        String name = shapes.get(query).name();
        return state.sizeInBytes(part -> part.substring(part.indexOf('/') + 1).equals(name));
    }

    public byte[] checkpoint() {
        state.flush();
        return metadata();
    }

    /** What a checkpoint must hold besides the state. */
    public byte[] metadata() {
        List<Failure> failures = answers.stream()
                .map(answer -> new Failure(answer.shape.name(), answer.failingSince, answer.errors.count()))
                .toList();
        return MetadataCodec.encode(
                new Metadata(loaded, frontier, rebuilding, awaitsReplay, shapes, failures), Metadata::write);
    }

    /**
     * With {@code rebuilds}, the plan is about to report its whole answer again, so call this before making the collector.
     * Returns where each query resumes.
     */
    public List<Resumption> restore(byte[] bytes, boolean rebuilds) {
        int version = MetadataCodec.versionOf(bytes);
        Metadata metadata = MetadataCodec.decode(bytes, in -> Metadata.read(in, version));
        awaitsReplay = rebuilds || metadata.awaitsReplay();
        loaded = metadata.loaded();
        frontier = metadata.frontier();
        rebuilding = metadata.rebuilding() || (rebuilds && loaded);
        if (rebuilds) {
            ResultCollector.forget(state);
        }
        for (Shape old : metadata.shapes()) {
            if (!shapes.contains(old)) {
                requireGone(old);
                emitted(old).clear();
            }
            if (rebuilds) {
                unsent(old).clear();
                StandingErrors.forget(state, old.name());
            }
        }
        for (Answer answer : answers) {
            for (Failure failure : metadata.failures()) {
                if (failure.query().equals(answer.shape.name())) {
                    answer.failingSince = failure.since();
                    answer.errors.count(rebuilds ? 0 : failure.errors());
                }
            }
            if (rebuilds) {
                emitted(answer.shape).scan((keys, rows) -> unsent(answer.shape).add(keys.clone(), rows.negated()));
            }
        }
        return shapes.stream()
                .map(shape -> new Resumption(
                        metadata.shapes().contains(shape), !emitted(shape).isEmpty(), frontier, version == 1))
                .toList();
    }

    /** Goes on from the rows of another plan, whose metadata this is. The difference goes out with this plan's first snapshot. */
    public void takeOver(byte[] metadata, long firstSnapshot) {
        restore(metadata, true);
        rebuilding = true;
        loaded = firstSnapshot != INITIAL;
        frontier = loaded ? firstSnapshot - 1 : INITIAL;
    }

    /** Hands over the sum of the rows that were emitted for a query. */
    public static void scan(StateSpace state, String query, int width, Consumer<Batch> consumer) {
        state.csr("emitted/" + query, width).scan((keys, rows) -> consumer.accept(rows));
    }

    /** Drops all that is kept for a query. */
    public static void forget(StateSpace state, String query) {
        state.drop(Set.of("emitted/" + query, "owed/" + query)::contains);
        StandingErrors.forget(state, query);
    }

    private void requireGone(Shape old) {
        if (shapes.stream().anyMatch(shape -> shape.name().equals(old.name()))) {
            throw new RestoreException("The query " + old.name() + " has emitted rows with the columns " + old.columns()
                    + ", which rows with other columns cannot retract. Give the edited query a new name.");
        }
    }

    private void emit(Answer answer, long time, Batch changes) {
        if (remembers) {
            add(emitted(answer.shape), changes);
        }
        out.emit(answer.query, new ResultMessage.Rows(time, changes));
    }

    private static void add(Csr target, Batch rows) {
        target.add(rows.keys(IntStream.range(0, rows.width()).toArray()), rows);
    }

    private Csr emitted(Shape shape) {
        return state.csr("emitted/" + shape.name(), shape.width());
    }

    private Csr unsent(Shape shape) {
        return state.csr("owed/" + shape.name(), shape.width());
    }
}
