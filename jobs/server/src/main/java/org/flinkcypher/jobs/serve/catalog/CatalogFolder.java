package org.flinkcypher.jobs.serve.catalog;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.value.ValueCodec;

/**
 * Keeps the catalog in the folder {@code queries} beside the checkpoints. Each revision is a new file, since not every file system
 * can replace one in one step. It holds the format's version, and the catalog as one of Cypher's values.
 */
public record CatalogFolder(String checkpoints) implements Serializable {
    private static final int VERSION = 1;
    private static final String PREFIX = "catalog-";

    public QueryCatalog read() throws IOException {
        while (true) {
            long newest = revisions().stream().max(Long::compare).orElse(0L);
            try {
                return newest == 0 ? QueryCatalog.EMPTY : read(newest);
            } catch (FileNotFoundException replacedMeanwhile) {
                if (revisions().contains(newest)) {
                    throw replacedMeanwhile;
                }
            }
        }
    }

    @SuppressWarnings("unchecked")
    private QueryCatalog read(long revision) throws IOException {
        Path file = new Path(folder(), PREFIX + revision);
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(file.getFileSystem().open(file)))) {
            if (in.readInt() > VERSION) {
                throw new UsageException(file + " was written by a later release. Use that release.");
            }
            SortedMap<String, Definition> queries = new TreeMap<>();
            ((List<List<Object>>) ValueCodec.INSTANCE.read(in))
                    .stream().map(Definition::of).forEach(query -> queries.put(query.name(), query));
            return new QueryCatalog(revision, queries, new TreeSet<>((List<String>) ValueCodec.INSTANCE.read(in)));
        }
    }

    /** Returns when the catalog would outlast a crash. */
    public void write(QueryCatalog catalog) throws IOException {
        ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
        bytes.writeInt(VERSION);
        ValueCodec.INSTANCE.write(
                catalog.queries().values().stream().map(Definition::toValue).toList(), bytes);
        ValueCodec.INSTANCE.write(List.copyOf(catalog.usedTopics()), bytes);
        FileSystem files = folder().getFileSystem();
        Path draft = new Path(folder(), ".draft");
        try (FSDataOutputStream out = files.create(draft, FileSystem.WriteMode.OVERWRITE)) {
            out.write(bytes.toByteArray());
            out.sync();
        }
        if (!files.rename(draft, new Path(folder(), PREFIX + catalog.revision()))) {
            throw new IOException("Cannot write the queries to " + folder());
        }
        // The one before stays, in case the machine fails before the new name is on disk.
        for (long old : revisions()) {
            if (old < catalog.revision() - 1) {
                files.delete(new Path(folder(), PREFIX + old), false);
            }
        }
    }

    private List<Long> revisions() throws IOException {
        FileSystem files = folder().getFileSystem();
        FileStatus[] found = files.exists(folder()) ? files.listStatus(folder()) : null;
        return Stream.ofNullable(found)
                .flatMap(Arrays::stream)
                .map(file -> file.getPath().getName())
                .filter(name -> name.matches(PREFIX + "\\d+"))
                .map(name -> Long.valueOf(name.substring(PREFIX.length())))
                .toList();
    }

    private Path folder() {
        return new Path(checkpoints, "queries");
    }
}
