package org.flinkcypher.jobs.table;

import java.io.Serializable;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.flinkcypher.jobs.source.mapping.TableMapping;

/** A connector's table as a source of a graph. It counts as live, since only the opened connector knows whether it ends. */
record ConnectorSource(ConnectorTable table, FedTables feed, BadRecords badRecords)
        implements GraphSource, Serializable {

    ConnectorSource {
        if (feed.isElementLog()) {
            throw new DefinitionException(
                    "The " + table.name() + " cannot hold an element log. Put it under 'nodes' or 'relationships'");
        }
        for (TableMapping mapping : feed.tableMappings()) {
            TableDefinition fed = mapping.definition();
            for (String column : fed.sources().size() == 1 ? fed.namedColumns() : fed.requiredColumns()) {
                if (!table.columnNames().contains(column)) {
                    throw new DefinitionException(
                            fed.at(),
                            "The " + table.name() + " has no column '" + column + "', only " + table.columnNames());
                }
            }
            if (!timeOf(table, fed).equals(timeOf(table, feed.definitions().get(0)))) {
                throw new DefinitionException(
                        fed.at(), "All that read the " + table.name() + " must have the same 'time', or none");
            }
            if (mapping.skipThrough() != Snapshots.INITIAL) {
                throw new DefinitionException(
                        fed.at(),
                        "The " + table.name()
                                + " cannot go on from a 'start', which does not say which of its rows it holds");
            }
        }
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public Set<String> tables() {
        return feed.tables();
    }

    @Override
    public SourceTiming timing() {
        return SourceTiming.live(isTimed() ? table.disorder() : 0, false);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        String uid = "source:" + name();
        DataStream<Row> rows = new Connector(table, feed.definitions().get(0).at(), environment)
                .open(uid, keyless().orElse(null), request.bounded());
        return rows.transform("Read " + name(), MESSAGES, new ConnectorReader(rows, this, request))
                .uid(uid)
                .setParallelism(rows.getParallelism());
    }

    boolean isTimed() {
        return timeOf(table, feed.definitions().get(0)).isPresent();
    }

    /** The name of a table of the graph that has no key. */
    Optional<String> keyless() {
        return feed.definitions().stream()
                .filter(fed -> fed.key().isEmpty())
                .map(TableDefinition::name)
                .findFirst();
    }

    private static Optional<String> timeOf(ConnectorTable table, TableDefinition fed) {
        return Optional.ofNullable(fed.timing().time()).filter(table.columnNames()::contains);
    }
}
