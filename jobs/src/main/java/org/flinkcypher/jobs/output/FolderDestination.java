package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;

/**
 * Files under one folder for each query. A folder never mixes the results of two runs, unless one resumes the other.
 * Files with names that are not ours are left alone.
 */
public final class FolderDestination implements Destination {
    private final String run = UUID.randomUUID().toString().substring(0, 8);
    private final String root;
    private final ResultFormat format;
    private final List<ResultLayout> layouts;
    private final boolean replaces;
    private final OptionalLong resumedCheckpoint;

    /**
     * @param replaces whether the job's result takes the place of an earlier one if it succeeds, and is removed if it does
     *     not. That cannot be where files are committed along the way, or where nobody waits for the end.
     */
    public FolderDestination(
            String root,
            ResultFormat format,
            List<ResultLayout> layouts,
            boolean replaces,
            OptionalLong resumedCheckpoint) {
        if (root.isEmpty()) {
            throw new UsageException("--out needs the name of a folder");
        }
        this.root = root;
        this.format = format;
        this.layouts = layouts;
        this.replaces = replaces;
        this.resumedCheckpoint = resumedCheckpoint;
    }

    @Override
    public void attach(List<QueryOutput> outputs) throws IOException {
        for (int query = 0; query < outputs.size(); query++) {
            ResultLayout layout = layouts.get(query);
            Path folder = create(layout);
            if (!replaces) {
                requireNothingNewer(folder);
            }
            boolean inOneFile = layout.marks() || format instanceof TableFormat || format.needsAllRows(layout);
            DataStream<ResultMessage> rows = inOneFile
                    ? outputs.get(query).gathered()
                    : outputs.get(query).parallel();
            rows.sinkTo(new PartSink(folder, run, format, layout))
                    .name("Write " + layout.schema().name())
                    .uid("files:" + layout.schema().name())
                    .setParallelism(rows.getParallelism());
        }
    }

    private Path folder(ResultLayout layout) throws IOException {
        Path folder = new Path(root + "/" + layout.schema().name());
        return folder.makeQualified(folder.getFileSystem());
    }

    private Path create(ResultLayout layout) {
        String reason = "it is not a folder that can be written to";
        try {
            Path folder = folder(layout);
            if (folder.getFileSystem().mkdirs(folder)) {
                return folder;
            }
        } catch (IOException | IllegalArgumentException e) {
            reason = String.valueOf(e.getMessage());
        }
        throw new UsageException(
                "Cannot write to " + root + "/" + layout.schema().name() + ": " + reason);
    }

    private void requireNothingNewer(Path folder) throws IOException {
        List<Path> newer = parts(folder, part -> part.sequence() > resumedCheckpoint.orElse(0));
        for (Path file : newer) {
            if (!file.getName().startsWith(".")) {
                throw new UsageException(folder.getPath()
                        + (resumedCheckpoint.isPresent()
                                ? " holds results written after the checkpoint to resume from, which would be written twice."
                                        + " Resume from the latest one, or choose another --out."
                                : " holds the results of an earlier run."
                                        + " Go on from them with --resume, remove them, or choose another --out."));
            }
        }
        // A run that is not resumed here may be yet, and then commits its hidden files.
        if (resumedCheckpoint.isPresent()) {
            delete(newer);
        }
    }

    @Override
    public void succeeded() throws IOException {
        remove(part -> !part.run().equals(run));
    }

    @Override
    public void failed() throws IOException {
        remove(part -> part.run().equals(run));
    }

    private void remove(Predicate<PartName> test) throws IOException {
        if (replaces) {
            for (ResultLayout layout : layouts) {
                delete(parts(folder(layout), test));
            }
        }
    }

    private static List<Path> parts(Path folder, Predicate<PartName> test) throws IOException {
        List<Path> parts = new ArrayList<>();
        FileStatus[] files = folder.getFileSystem().listStatus(folder);
        for (FileStatus file : files == null ? new FileStatus[0] : files) {
            if (PartName.parse(file.getPath().getName()).filter(test).isPresent()) {
                parts.add(file.getPath());
            }
        }
        return parts;
    }

    private static void delete(List<Path> files) throws IOException {
        for (Path file : files) {
            FileSystem system = file.getFileSystem();
            if (!system.delete(file, false) && system.exists(file)) {
                throw new IOException("Cannot remove " + file.getPath());
            }
        }
    }
}
