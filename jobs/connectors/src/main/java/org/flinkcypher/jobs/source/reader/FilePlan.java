package org.flinkcypher.jobs.source.reader;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Mapping;
import org.flinkcypher.jobs.source.mapping.RecordMapper;

/**
 * The chunks that a job reads of its files, in the order in which they are handed out: the initial graph before later
 * changes, and nodes before relationships, which can then stream through the plan.
 */
final class FilePlan implements Parts {
    private static final long serialVersionUID = 1L;

    private final SourceRequest request;
    private final BadRecords badRecords;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, Integer> lastInitialPart = new HashMap<>();

    private record Part(TableFile file, Chunk chunk, List<Use> uses) implements Serializable {}

    /** @param partition the file's place among the table's files */
    private record Use(Mapping mapping, int partition, boolean holdsInitialRows, int rank) implements Serializable {}

    FilePlan(SourceRequest request, Map<SourceTable, List<TableFile>> files, BadRecords badRecords) {
        this.request = request;
        this.badRecords = badRecords;
        Map<TableFile, List<Use>> uses = new LinkedHashMap<>();
        files.forEach((target, ofTable) -> {
            if (request.reads(target.table())) {
                lastInitialPart.put(request.table(target.table()).index(), -1);
                Mapping mapping = target.mapping(request);
                for (int partition = 0; partition < ofTable.size(); partition++) {
                    TableFile file = ofTable.get(partition);
                    uses.computeIfAbsent(file, unused -> new ArrayList<>()).add(use(target, mapping, file, partition));
                }
            }
        });
        uses.entrySet().stream()
                .sorted(Comparator.comparingInt(entry ->
                        entry.getValue().stream().mapToInt(Use::rank).min().orElse(0)))
                .forEach(entry -> add(entry.getKey(), entry.getValue()));
    }

    private Use use(SourceTable target, Mapping mapping, TableFile file, int partition) {
        // A JSON record may leave out its time.
        boolean initial = request.bounded() || !target.timed().test(file) || file instanceof JsonFile;
        boolean relationships = request.schema().table(target.table()).kind() == TableSchema.Kind.RELATIONSHIPS;
        return new Use(mapping, partition, initial, (initial ? 0 : 2) + (relationships ? 1 : 0));
    }

    private void add(TableFile file, List<Use> uses) {
        FileScan.chunks(file).forEach(chunk -> parts.add(new Part(file, chunk, uses)));
        for (Use use : uses) {
            if (use.holdsInitialRows()) {
                lastInitialPart.put(request.table(use.mapping().table()).index(), parts.size() - 1);
            }
        }
    }

    @Override
    public int size() {
        return parts.size();
    }

    @Override
    public List<Integer> loadedBefore(int part) {
        return lastInitialPart.entrySet().stream()
                .filter(entry -> entry.getValue() < part)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    @Override
    public FileCursor open(int index, long position) {
        Part part = parts.get(index);
        RecordMapper mapper = new RecordMapper(
                request,
                part.uses().stream().map(Use::mapping).toList(),
                part.uses().stream().mapToInt(Use::partition).toArray(),
                part.file());
        return new FileCursor(part.file(), part.chunk(), position, mapper, badRecords);
    }

    @Override
    public long fingerprint() {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (Part part : parts) {
            DataFile file = part.file().file();
            hasher.putUnencodedChars(file.path().getName())
                    .putLong(file.size())
                    .putLong(part.chunk().start());
        }
        return hasher.hash().asLong();
    }
}
