package org.flinkcypher.jobs.output.history;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;

/** How one kind of output is brought from the records that it holds to those that a fresh start has produced. */
public sealed interface Difference extends Serializable {
    /**
     * The records about one subject. It is public because Flink's serializer for records needs that.
     *
     * @param copies the sum of the fresh diffs less that of the held ones
     * @param held the last one in the output
     * @param fresh the last one of this job
     */
    record Tally(
            long copies, @Nullable Outgoing held, @Nullable Outgoing fresh) {}

    /** The row or key that a record is about. */
    String subject(Outgoing record) throws IOException;

    /**
     * The record that makes up the difference, if there is one.
     *
     * @param heldThrough the last snapshot that the output shows
     */
    @Nullable
    Outgoing settle(Tally tally, long heldThrough, long snapshot);

    private static ChangeLine line(Outgoing record) {
        return ChangeLine.parse(record.value()).orElseThrow();
    }

    private static Outgoing restated(Outgoing record, long snapshot, long copies) {
        return new Outgoing(snapshot, record.partition(), null, line(record).with(snapshot, copies));
    }

    record OfChanges() implements Difference {
        @Override
        public String subject(Outgoing record) {
            return Objects.requireNonNull(line(record).row());
        }

        @Override
        public @Nullable Outgoing settle(Tally tally, long heldThrough, long snapshot) {
            Outgoing either = tally.fresh() == null ? tally.held() : tally.fresh();
            return either == null || tally.copies() == 0 ? null : restated(either, snapshot, tally.copies());
        }
    }

    /**
     * A key that the output has reported is reported again only if it enters anew after the output's last snapshot.
     *
     * @param trimmed whether the oldest alerts have expired, so that any key may have been reported
     */
    record OfAlerts(List<String> columns, boolean trimmed) implements Difference {
        private static final ObjectMapper JSON =
                new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

        @Override
        public String subject(Outgoing record) throws IOException {
            JsonNode line = JSON.readTree(record.value());
            StringBuilder key = new StringBuilder(line.path("binding").toString());
            for (String column : columns) {
                if (!line.path("row").has(column)) {
                    throw new UsageException("--reconcile finds earlier alerts without the column '" + column
                            + "'. Choose another --out.");
                }
                key.append(',').append(line.path("row").path(column));
            }
            return key.toString();
        }

        @Override
        public @Nullable Outgoing settle(Tally tally, long heldThrough, long snapshot) {
            Outgoing fresh = tally.fresh();
            boolean reported = trimmed || tally.held() != null;
            return fresh != null && (!reported || fresh.time() > heldThrough) ? restated(fresh, snapshot, 1) : null;
        }
    }

    record OfUpserts() implements Difference {
        @Override
        public String subject(Outgoing record) {
            return Objects.requireNonNull(record.key());
        }

        @Override
        public @Nullable Outgoing settle(Tally tally, long heldThrough, long snapshot) {
            String before = tally.held() == null ? null : tally.held().value();
            String after = tally.fresh() == null ? null : tally.fresh().value();
            Outgoing either = tally.held() == null ? tally.fresh() : tally.held();
            return either == null || Objects.equals(before, after)
                    ? null
                    : new Outgoing(snapshot, null, either.key(), after);
        }
    }
}
