package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.change.TableSettings;

/** A whole graph in a folder: given as {@code --graph}, or as the {@code start} of a definition. */
public interface StoredGraph {
    GraphSchema schema();

    /** For each table but those of implied nodes. */
    Map<String, TableSettings> settings();

    /** Feeds all its tables. A request's schema may have more tables and properties than {@link #schema}. */
    GraphSource source();

    /**
     * The time up to which it holds every change, so that sources skip those, or {@link
     * org.flinkcypher.graph.Snapshots#INITIAL}.
     */
    long completeThrough();

    /** How much of each partition of its topics it holds; nothing where that is not recorded. */
    TopicsRead topics();

    /** The columns of a table's key, where they were recorded. */
    Optional<List<String>> key(String table);

    /** Gives, for some properties, the share of a table's rows whose ids they make. Empty if the rows cannot tell. */
    Function<List<String>, OptionalDouble> keyEvidence(String table);

    /** Of a table's rows: the same for a copy of the folder. */
    String checksum(String table);

    /** The same graph as the start of later changes. Until then it is a graph in which nothing changes or expires. */
    StoredGraph continued();

    /** Found by {@link java.util.ServiceLoader}. */
    interface Opener {
        /** Empty if the folder is of another kind. One that is damaged or too new is refused. */
        Optional<StoredGraph> open(Path folder) throws IOException;
    }
}
