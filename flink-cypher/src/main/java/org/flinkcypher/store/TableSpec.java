package org.flinkcypher.store;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.state.column.Batch;

/**
 * One table that a job reads.
 *
 * @param idScheme differs between two jobs that would give one key different ids
 * @param values the fields that changes bring besides their ids
 * @param output the columns of a change that the store passes on
 * @param picks by place in the output, the property to take where the column is the map of all properties
 * @param sources their places in {@link StoreSpec#sources()}
 * @param inputs what those sources read for this table, in the order by which a change's origin counts them
 */
public record TableSpec(
        String name,
        Use use,
        boolean relationships,
        boolean changing,
        TableSettings settings,
        String idScheme,
        List<Field> values,
        List<Integer> output,
        Map<Integer, String> picks,
        List<Integer> sources,
        List<Input> inputs)
        implements Serializable {

    /** A topic, a followed folder, or all finite files. Its name is the same from run to run. */
    public record Input(String name, SourceTiming timing) implements Serializable {}

    public enum Use {
        /** Its rows are passed on. */
        READ,
        /** Its rows are stored for later edits of the queries. */
        KEPT,
        /** Only the times of its changes matter: they move the clock. */
        TIMES
    }

    List<String> inputNames() {
        return inputs.stream().map(Input::name).toList();
    }

    boolean isLive() {
        return inputs.stream().anyMatch(input -> input.timing().live());
    }

    /** Whether some input is a log, in which time alone does not order the changes. */
    boolean readsLog() {
        return inputs.stream().anyMatch(input -> input.timing().order() != SourceTiming.Order.TIME);
    }

    /** Whether the store must keep the changes' {@link org.flinkcypher.graph.change.Details}. */
    boolean needsDetails() {
        return readsLog() || (settings.expires() && (isLive() || settings.hasStart()));
    }

    /** Whether a source's batch brings them. */
    boolean hasDetails(Batch changes) {
        return changes.width() > ChangeBatch.FIRST_VALUE + values.size();
    }

    /** A change can come after its window or, where time orders it, after a later delete has been forgotten. */
    boolean canHaveOverdue() {
        return inputs.stream()
                .map(Input::timing)
                .anyMatch(timing -> timing.live()
                        && (settings.expires() || (settings.keyed() && timing.order() == SourceTiming.Order.TIME)));
    }
}
