package org.flinkcypher.jobs.serve.ask;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.api.RowSpool;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Event;
import org.jspecify.annotations.Nullable;

/** Reads the answers of continuous queries from the job's state. */
public final class CurrentAnswers {
    private static final Path SCRATCH = Path.of(System.getProperty("java.io.tmpdir"));

    private final ContinuousQueries queries;
    private final JobConnection job;

    /**
     * An answer at one snapshot. Its rows can be drained once.
     *
     * @param time null if the query has failed from its start
     * @param error given while the query is failing. The rows are then its last answer
     * @param place where its changes go on, if they were asked for
     */
    public record Current(
            List<String> columns,
            @Nullable Long time,
            RowSpool rows,
            @Nullable QueryError error,
            ChangeFeed.@Nullable Place place)
            implements AutoCloseable {
        @Override
        public void close() {
            rows.close();
        }
    }

    public CurrentAnswers(ContinuousQueries queries, JobConnection job) {
        this.queries = queries;
        this.job = job;
    }

    /** @param where by column, the text that its value must have */
    public Current read(String name, Map<String, String> where, Patience patience) {
        Current current = read(name, where, false, patience);
        Optional<String> unknown = where.keySet().stream()
                .filter(column -> !current.columns().contains(column))
                .findFirst();
        if (current.time() == null) {
            throw new Refusal(Refusal.Reason.CONFLICT, Objects.requireNonNull(current.error()));
        } else if (unknown.isPresent()) {
            throw new UsageException("The query " + name + " has no column '" + unknown.get() + "'. It returns "
                    + String.join(", ", current.columns()) + ".");
        }
        return current;
    }

    public Current follow(String name, Patience patience) {
        return read(name, Map.of(), true, patience);
    }

    /** Null unless the events after this one can still be had. */
    public ChangeFeed.@Nullable Place placeOf(String name, String eventId) {
        return job.feeds().placeOf(name, eventId);
    }

    private Current read(String name, Map<String, String> where, boolean follows, Patience patience) {
        Reading reading = new Reading(name, queries.schemaOf(queries.get(name)), follows);
        try {
            Event.Answered answered =
                    (Event.Answered) job.call(id -> new Command.Read(id, name, where, follows), patience, reading);
            if (answered.time() == null && answered.error() == null) {
                throw Refusal.unknownQuery(name);
            }
            return new Current(
                    answered.columns(),
                    answered.time(),
                    reading.spool(answered.columns()),
                    answered.error(),
                    reading.place);
        } catch (RuntimeException failed) {
            reading.spool(List.of()).close();
            throw failed;
        }
    }

    private final class Reading implements Consumer<Event.Reply> {
        private final String name;
        private final ResultSchema schema;
        private final boolean follows;
        private @Nullable RowSpool spool;
        private ChangeFeed.@Nullable Place place;

        Reading(String name, ResultSchema schema, boolean follows) {
            this.name = name;
            this.schema = schema;
            this.follows = follows;
        }

        @Override
        public void accept(Event.Reply reply) {
            if (reply instanceof Event.Rows rows) {
                spool(rows.columns()).add(rows.rows());
            } else if (follows) {
                place = job.feeds().follow(name);
            }
        }

        /** The query may have been replaced meanwhile by one with other columns. */
        RowSpool spool(List<String> columns) {
            if (spool == null) {
                spool = new RowSpool(columns.equals(schema.columns()) ? schema.sortKeys() : List.of(), SCRATCH);
            }
            return spool;
        }
    }
}
