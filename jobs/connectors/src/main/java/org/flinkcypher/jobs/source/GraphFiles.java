package org.flinkcypher.jobs.source;

import java.io.IOException;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherGraph;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads a graph for the Java API from whatever the command line's {@code --graph} takes. */
public final class GraphFiles {
    private static final Logger LOG = LoggerFactory.getLogger(GraphFiles.class);

    private GraphFiles() {}

    /**
     * The graph's files are looked at when a query is added, which may then throw {@link BadDataException} too. Its sources
     * can be in a job only once, so give several queries to {@link CypherGraph#runAll}.
     *
     * @param graph the path of a definition, an element log, an edge list, a snapshot or a neo4j-admin import folder
     * @throws DefinitionException if it is wrong
     */
    public static CypherGraph load(StreamExecutionEnvironment environment, String graph) {
        GraphDefinition definition = Definitions.of(graph);
        if (definition.tables().stream().anyMatch(table -> table.kind() == TableSchema.Kind.BINDINGS)) {
            throw new DefinitionException(
                    definition.at(), "A stream of rows has no place for 'bindings'. Remove them, or use CypherJob");
        }
        return CypherGraph.of(environment, (job, queries, options) -> {
            GraphInput input = GraphInput.open(graph, null, queries, options.isContinuous());
            input.warnings().forEach(LOG::warn);
            environment
                    .getConfiguration()
                    .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                    .ifPresent(path -> input.resumeFrom(savepoint(path)));
            return input.graph();
        });
    }

    private static Savepoint savepoint(String path) {
        try {
            return Savepoint.at(path);
        } catch (IOException failed) {
            throw new RestoreException("The savepoint " + path + " cannot be read: " + failed.getMessage());
        }
    }
}
