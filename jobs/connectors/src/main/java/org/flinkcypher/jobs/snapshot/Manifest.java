package org.flinkcypher.jobs.snapshot;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.TopicsRead;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * The list of a snapshot's tables and files. The names of its components are those in the stored JSON.
 *
 * @param asOf the time up to which it holds every change, or null if no change had a time
 * @param settled false if a stream may still have brought changes up to that time
 * @param topics how much it holds of each of their partitions
 */
record Manifest(
        int version,
        @Nullable Long asOf,
        boolean settled,
        List<ManifestTable> tables,
        List<StoredFile> files,
        TopicsRead topics)
        implements Serializable {
    /** Format 2 added decimals, the columns of each key, and the offsets of topics. */
    static final int VERSION = 2;

    static final String FILE_NAME = "flink-cypher-snapshot.json";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    Manifest {
        tables = List.copyOf(tables);
        files = List.copyOf(files);
        Objects.requireNonNull(topics);
    }

    static Manifest read(Path folder) throws IOException {
        try (InputStream in = folder.getFileSystem().open(new Path(folder, FILE_NAME))) {
            JsonNode tree = JSON.readTree(in);
            int version = tree.path("version").asInt();
            if (version > VERSION) {
                throw new DefinitionException(Paths.shown(folder) + ": The snapshot has format " + version
                        + ", from a later release. This one reads up to format " + VERSION + ".");
            }
            if (version < 1) {
                throw damaged(folder, FILE_NAME + " has no version");
            }
            if (version == 1) {
                ((ObjectNode) tree).set("topics", JSON.valueToTree(TopicsRead.NONE));
                tree.path("tables").forEach(table -> {
                    if (table instanceof ObjectNode fields) {
                        fields.putNull("key");
                    }
                });
            }
            return JSON.treeToValue(tree, Manifest.class);
        } catch (JacksonException e) {
            throw damaged(folder, FILE_NAME + " cannot be read");
        }
    }

    static BadDataException damaged(Path folder, String how) {
        return new BadDataException(Paths.shown(folder) + ": The snapshot is damaged: " + how + ". Write it again.");
    }

    void write(Path folder) throws IOException {
        try (OutputStream out =
                folder.getFileSystem().create(new Path(folder, FILE_NAME), FileSystem.WriteMode.OVERWRITE)) {
            out.write(JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(this));
            out.write('\n');
        }
    }

    /** The files that hold each row of a table once. */
    List<StoredFile> filesOf(String table) {
        return files.stream()
                .filter(file -> file.table().equals(table) && file.role() != Role.IN)
                .toList();
    }
}
