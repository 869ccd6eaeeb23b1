package org.flinkcypher.jobs.snapshot;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.StoredGraph;
import org.flinkcypher.jobs.source.TopicsRead;
import org.flinkcypher.jobs.source.file.FileListing;

/** A snapshot folder, as a graph and as that graph's source. */
public final class Snapshot implements StoredGraph, GraphSource {
    private final Path folder;
    private final Manifest manifest;
    private final boolean continued;

    private Snapshot(Path folder, Manifest manifest, boolean continued) {
        this.folder = folder;
        this.manifest = manifest;
        this.continued = continued;
    }

    /** Found by the service loader. */
    public static final class Opener implements StoredGraph.Opener {
        @Override
        public Optional<StoredGraph> open(Path folder) throws IOException {
            Map<String, Long> sizes = sizes(folder);
            if (!sizes.containsKey(Manifest.FILE_NAME)) {
                if (sizes.keySet().stream().anyMatch(StoredFile::isName)) {
                    throw Manifest.damaged(folder, Manifest.FILE_NAME + " is missing");
                }
                return Optional.empty();
            }
            Snapshot snapshot = new Snapshot(folder, Manifest.read(folder), false);
            snapshot.check(sizes);
            return Optional.of(snapshot);
        }
    }

    /** The size of each entry of a folder, by name: none if there is no such folder. */
    static Map<String, Long> sizes(Path folder) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        FileStatus[] files =
                folder.getFileSystem().exists(folder) ? FileListing.entries(folder.getFileSystem(), folder) : null;
        for (FileStatus file : files == null ? new FileStatus[0] : files) {
            sizes.put(file.getPath().getName(), file.getLen());
        }
        return sizes;
    }

    boolean isContinued() {
        return continued;
    }

    @Override
    public StoredGraph continued() {
        if (!manifest.settled()) {
            throw new DefinitionException(Paths.shown(folder) + ": The snapshot was written while a stream could still"
                    + " bring changes for its time, and going on from it would lose them."
                    + " Write it with an --as-of that the stream has passed.");
        }
        return new Snapshot(folder, manifest, true);
    }

    @Override
    public GraphSchema schema() {
        boolean anyExpires = manifest.tables().stream().anyMatch(table -> table.retain() != null);
        return new GraphSchema(manifest.tables().stream()
                .map(table -> table.schema(continued
                        && (table.kind() == TableSchema.Kind.IMPLIED_NODES ? anyExpires : table.retain() != null)))
                .toList());
    }

    @Override
    public Map<String, TableSettings> settings() {
        Map<String, TableSettings> settings = new HashMap<>();
        for (ManifestTable table : manifest.tables()) {
            if (table.kind() != TableSchema.Kind.IMPLIED_NODES) {
                long retain = Objects.requireNonNullElse(table.retain(), TableSettings.FOREVER);
                // Ids are distinct already, so without later changes the store need not keep the rows by key.
                settings.put(
                        table.name(),
                        continued
                                ? new TableSettings(table.keyed(), retain, completeThrough())
                                : TableSettings.GROW_ONLY);
            }
        }
        return settings;
    }

    @Override
    public TopicsRead topics() {
        return manifest.topics();
    }

    @Override
    public long completeThrough() {
        return Objects.requireNonNullElse(manifest.asOf(), Snapshots.INITIAL + 1);
    }

    @Override
    public Optional<List<String>> key(String table) {
        return Optional.ofNullable(table(table).key());
    }

    @Override
    public Function<List<String>, OptionalDouble> keyEvidence(String table) {
        return KeySample.of(folder, manifest, table(table), Ids.of(schema(), table))::shareKeyedBy;
    }

    @Override
    public String checksum(String table) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        manifest.filesOf(table).forEach(file -> hasher.putLong(file.crc32c()));
        return "the checksum " + Long.toHexString(hasher.hash().asLong());
    }

    private ManifestTable table(String name) {
        return manifest.tables().stream()
                .filter(table -> table.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    @Override
    public GraphSource source() {
        return this;
    }

    @Override
    public String name() {
        return "snapshot";
    }

    @Override
    public Set<String> tables() {
        return settings().keySet();
    }

    @Override
    public SourceTiming timing() {
        return SourceTiming.FINITE;
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return parts(request).addTo(environment, name());
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        parts(request).read(out);
    }

    private SnapshotParts parts(SourceRequest request) {
        GraphSchema stored = schema();
        for (ManifestTable table : continued ? manifest.tables() : List.<ManifestTable>of()) {
            if (Ids.of(stored, table.name()).packs()
                    != Ids.of(request.schema(), table.name()).packs()) {
                throw new DefinitionException("The name of a new table gives the rows of " + table.name()
                        + " other ids than they have in " + Paths.shown(folder) + ". Rename the new table.");
            }
        }
        return new SnapshotParts(folder, manifest, request, continued);
    }

    /** What can be told without reading the files. Their checksums are compared as they are read. */
    private void check(Map<String, Long> sizes) {
        for (StoredFile file : manifest.files()) {
            Long size = sizes.get(file.name());
            if (size == null || size != file.bytes()) {
                throw Manifest.damaged(
                        folder,
                        file.name() + (size == null ? " is missing" : " has " + size + " bytes, not " + file.bytes()));
            }
        }
        for (ManifestTable table : manifest.tables()) {
            long rows = manifest.filesOf(table.name()).stream()
                    .mapToLong(StoredFile::rows)
                    .sum();
            if (table.kind() != TableSchema.Kind.IMPLIED_NODES && rows != table.rows()) {
                throw Manifest.damaged(folder, "the files of " + table.name() + " do not add up to its rows");
            }
        }
    }
}
