package org.flinkcypher.jobs.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Coverage;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.LogSource;
import org.flinkcypher.jobs.source.TappedSource;

/**
 * Writes a snapshot. All subtasks write files into a hidden folder beside the target. When the last has ended, one of
 * them adds the manifest and renames the folder.
 */
public final class SnapshotJob implements Destination {
    private final Graph graph;
    private final Map<String, List<String>> keys;
    private final long asOf;
    private final Path target;
    private final Path staging;
    private final boolean settled;
    private final long now = System.currentTimeMillis();

    /** Takes a time, or {@link JobOptions#LATEST}. */
    public SnapshotJob(GraphInput input, long asOf, String folder) throws IOException {
        graph = input.graph().asItStoodAt(now);
        keys = input.keys();
        if (graph.sources().stream().anyMatch(source -> source instanceof Snapshot stored && !stored.isContinued())) {
            throw new UsageException("The graph is a snapshot already. Copy its folder.");
        }
        this.asOf = asOf;
        target = Paths.of(folder);
        if (!Snapshot.sizes(target).isEmpty() || target.getParent() == null) {
            throw new UsageException(
                    Paths.shown(target) + " is not a new or empty folder. Remove it, or choose another --out.");
        }
        staging = new Path(target.getParent(), ".snapshot-" + UUID.randomUUID());
        settled = input.isWhole()
                && graph.sources().stream()
                        .noneMatch(source -> source.timing().live()
                                && asOf > now - source.timing().disorder());
    }

    public Optional<String> warning() {
        return settled
                ? Optional.empty()
                : Optional.of(
                        "Without an --as-of that its streams have passed, or while a file is not whole, this snapshot can be"
                                + " queried, but cannot be the start of a definition.");
    }

    public void addTo(StreamExecutionEnvironment environment) {
        List<ManifestTable> tables = new ArrayList<>();
        List<TableProjection> projections = new ArrayList<>();
        long startTime = Snapshots.INITIAL;
        for (TableSchema table : graph.schema().tables()) {
            TableSettings settings = graph.settings().getOrDefault(table.name(), TableSettings.KEYED);
            ManifestTable stored = ManifestTable.of(graph.schema(), table, settings, keys.get(table.name()));
            tables.add(stored);
            if (table.kind() != TableSchema.Kind.IMPLIED_NODES) {
                projections.add(new TableProjection(table.name(), table.valueFields(graph.schema())));
            }
            startTime = Math.max(startTime, settings.initialThrough());
        }
        List<ManifestTable> withRows = tables.stream()
                .filter(table -> table.kind() != TableSchema.Kind.IMPLIED_NODES)
                .toList();
        ManifestWriter committer =
                new ManifestWriter(staging, target, tables, asOf == JobOptions.LATEST ? startTime : asOf, settled, now);
        List<DataStream<byte[]>> notes = new ArrayList<>();
        DataStream<ChangeBatch> contents = TappedSource.allOf(graph, (source, messages) -> {
                    if (source instanceof LogSource) {
                        notes.add(coverageIn(messages));
                    }
                })
                .contents(environment, projections, asOf);
        DataStream<byte[]> lastChange = Graph.lastChange(contents).map(SerializationUtils::serialize, Piece.TYPE);
        contents.flatMap(new ElementRouter(withRows), Piece.TYPE)
                .name("Deal by node")
                .partitionCustom((subtask, count) -> subtask, Piece::subtaskOf)
                .transform(
                        "Write Arrow files",
                        PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                        new FileWriter(staging, withRows))
                .union(notes.stream().reduce(lastChange, (all, more) -> all.union(more)))
                .transform("Write the manifest", Types.VOID, committer)
                .setParallelism(1)
                .sinkTo(new DiscardingSink<>())
                .setParallelism(1);
        createStaging();
    }

    private static DataStream<byte[]> coverageIn(DataStream<SourceMessage> messages) {
        FlatMapFunction<SourceMessage, byte[]> coverage = (message, out) -> {
            if (message instanceof Coverage partition) {
                out.collect(SerializationUtils.serialize(partition));
            }
        };
        return messages.flatMap(coverage, Piece.TYPE)
                .name("Offsets of topics")
                .setParallelism(messages.getParallelism());
    }

    private void createStaging() {
        try {
            if (!staging.getFileSystem().mkdirs(staging)) {
                throw new IOException("its parent is not a folder that can be written to");
            }
        } catch (IOException e) {
            throw new UsageException("Cannot write to " + Paths.shown(target) + ": " + e.getMessage());
        }
    }

    /** A snapshot has no queries. */
    @Override
    public void attach(List<QueryOutput> outputs) {}

    @Override
    public void failed() throws IOException {
        staging.getFileSystem().delete(staging, true);
    }
}
