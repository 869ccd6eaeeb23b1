package org.flinkcypher.jobs.snapshot;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.Coverage;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.TopicsRead;

/** Gathers the entries of all files and topics, and the time of the last change, writes the manifest, and gives the folder its name. */
final class ManifestWriter extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<byte[], Void>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final Path staging;
    private final Path target;
    private final List<ManifestTable> tables;
    private long time;
    private final boolean settled;
    private final long begunAt;
    private final List<Coverage> topics = new ArrayList<>();
    private final List<StoredFile> files = new ArrayList<>();

    /** The snapshot's time is the given one, or that of the last change if that is later. */
    ManifestWriter(
            Path staging, Path target, List<ManifestTable> tables, long leastTime, boolean settled, long begunAt) {
        this.begunAt = begunAt;
        this.staging = staging;
        this.target = target;
        this.tables = tables;
        time = leastTime;
        this.settled = settled;
    }

    @Override
    public void processElement(StreamRecord<byte[]> entry) throws IOException, ClassNotFoundException {
        Object news = new ClassLoaderObjectInputStream(
                        getUserCodeClassloader(), new ByteArrayInputStream(entry.getValue()))
                .readObject();
        if (news instanceof StoredFile file) {
            files.add(file);
        } else if (news instanceof Coverage partition) {
            topics.add(partition);
        } else {
            time = Math.max(time, (Long) news);
        }
    }

    @Override
    public void endInput() throws IOException {
        FileSystem system = staging.getFileSystem();
        // An attempt that failed may have left files.
        Set<String> strays = new HashSet<>(Snapshot.sizes(staging).keySet());
        for (StoredFile file : files) {
            if (!strays.remove(file.name())) {
                throw new IOException("Cannot find " + file.name() + " in " + Paths.shown(staging)
                        + ". On a cluster, --out must be on a file system that all machines share.");
            }
        }
        for (String name : strays) {
            system.delete(new Path(staging, name), false);
        }
        manifest().write(staging);
        // Some file systems move a folder into one that exists, rather than in its place.
        boolean isFree = !system.exists(target) || (Snapshot.sizes(target).isEmpty() && system.delete(target, false));
        if (!isFree || !system.rename(staging, target)) {
            throw new IOException("Cannot rename " + Paths.shown(staging) + " to " + Paths.shown(target));
        }
    }

    private Manifest manifest() {
        topics.sort(Comparator.comparing(Coverage::partition));
        files.sort(Comparator.comparing(StoredFile::name));
        List<ManifestTable> counted =
                tables.stream().map(table -> table.withRows(rows(table))).toList();
        return new Manifest(
                Manifest.VERSION,
                time <= Snapshots.INITIAL + 1 ? null : time,
                settled,
                counted,
                files,
                new TopicsRead(begunAt, topics));
    }

    private long rows(ManifestTable table) {
        if (table.kind() != TableSchema.Kind.IMPLIED_NODES) {
            return filesOf(table, table.hasRelationships() ? Role.OUT : Role.NODES)
                    .mapToLong(StoredFile::rows)
                    .sum();
        }
        long most = 0;
        for (ManifestTable edges : tables) {
            for (Role role : List.of(Role.OUT, Role.IN)) {
                if (table.name().equals(role == Role.OUT ? edges.from() : edges.to())) {
                    most = Math.max(
                            most,
                            filesOf(edges, role).mapToLong(StoredFile::keys).sum());
                }
            }
        }
        return most;
    }

    private Stream<StoredFile> filesOf(ManifestTable table, Role role) {
        return files.stream().filter(file -> file.table().equals(table.name()) && file.role() == role);
    }
}
