package org.flinkcypher.jobs.snapshot;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.graph.change.FormatOneDecimals;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.reader.Parts;
import org.flinkcypher.state.arrow.ArrowReader;
import org.flinkcypher.value.ValueCodec;

/** The files that a job reads of a snapshot: nodes first, so that relationships can stream through the plan. */
final class SnapshotParts implements Parts {
    private static final long serialVersionUID = 1L;

    /** @param firstRow the number of the file's first row among all of its table */
    private record Part(ManifestTable table, StoredFile file, long firstRow, FormatOneDecimals decimals)
            implements Serializable {}

    private final Path folder;
    private final SourceRequest request;
    private final boolean continued;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, Integer> endOfTable = new HashMap<>();

    SnapshotParts(Path folder, Manifest manifest, SourceRequest request, boolean continued) {
        this.folder = folder;
        this.request = request;
        this.continued = continued;
        List<ManifestTable> tables = manifest.tables().stream()
                .filter(table -> request.reads(table.name()))
                .sorted(Comparator.comparing(ManifestTable::hasRelationships))
                .toList();
        for (ManifestTable table : tables) {
            FormatOneDecimals decimals = continued && manifest.version() == 1
                    ? new FormatOneDecimals(
                            request.table(table.name()).settings().decimals().names())
                    : FormatOneDecimals.NONE;
            long rows = 0;
            for (StoredFile file : manifest.filesOf(table.name())) {
                parts.add(new Part(table, file, rows, decimals));
                rows += file.rows();
            }
            endOfTable.put(request.table(table.name()).index(), parts.size());
        }
    }

    @Override
    public int size() {
        return parts.size();
    }

    @Override
    public List<Integer> loadedBefore(int part) {
        return endOfTable.entrySet().stream()
                .filter(table -> table.getValue() <= part)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    @Override
    public Cursor open(int index, long position) {
        Part part = parts.get(index);
        StoredColumns columns = columns(folder, part.table(), part.file());
        String table = part.table().name();
        return new SnapshotCursor(
                columns,
                request.table(table),
                continued ? request.builder(table) : null,
                part.decimals(),
                part.firstRow(),
                position);
    }

    @Override
    public long fingerprint() {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        parts.forEach(part ->
                hasher.putUnencodedChars(part.file().name()).putLong(part.file().crc32c()));
        return hasher.hash().asLong();
    }

    static StoredColumns columns(Path folder, ManifestTable table, StoredFile file) {
        return new StoredColumns(table, new ArrowReader(read(folder, file), ValueCodec.INSTANCE));
    }

    private static byte[] read(Path folder, StoredFile file) {
        DataFile stored = new DataFile(new Path(folder, file.name()), file.bytes());
        try (InputStream in = stored.open()) {
            byte[] bytes = new byte[Math.toIntExact(file.bytes())];
            if (in.readNBytes(bytes, 0, bytes.length) < bytes.length || StoredFile.checksum(bytes) != file.crc32c()) {
                throw Manifest.damaged(folder, file.name() + " does not match its checksum");
            }
            return bytes;
        } catch (IOException e) {
            throw stored.failure(e);
        }
    }
}
