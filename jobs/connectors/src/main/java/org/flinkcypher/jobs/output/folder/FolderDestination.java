package org.flinkcypher.jobs.output.folder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Alerts;
import org.flinkcypher.jobs.output.ChangeRecords;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.JsonLinesFormat;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.CommitterInput;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.output.history.OutputSpec;
import org.flinkcypher.jobs.output.history.OutputTakenException;
import org.flinkcypher.jobs.output.history.OutputWiring;
import org.flinkcypher.jobs.output.history.StartMode;

/** Files under one folder for each query. Files with names that are not ours are left alone. */
public final class FolderDestination implements Destination {
    private final String run = PartName.newRun();
    private final ResultFormat format;
    private final List<ResultLayout> layouts;
    private final OutputRequest request;
    private final boolean replaces;
    private final List<OutputFiles> folders = new ArrayList<>();
    private final List<OutputWiring> wirings = new ArrayList<>();
    private final Set<String> unanswered = new HashSet<>();

    /**
     * @param replaces whether the job's result takes the place of an earlier one if it succeeds, and is removed if it does
     *     not. That cannot be where files are committed along the way, or where nobody waits for the end.
     */
    public FolderDestination(
            String root, ResultFormat format, List<ResultLayout> layouts, OutputRequest request, boolean replaces)
            throws Exception {
        if (root.isEmpty()) {
            throw new UsageException("--out needs the name of a folder");
        }
        if (request.entry().policy() == StartMode.Policy.RECONCILE && !(format instanceof JsonLinesFormat)) {
            throw new UsageException("--reconcile needs --format jsonl, or a topic. With another format, "
                    + "empty the folder or choose another --out, and start afresh.");
        }
        this.format = format;
        this.layouts = layouts;
        this.request = request;
        this.replaces = replaces;
        for (ResultLayout layout : layouts) {
            String query = layout.schema().name();
            OutputFiles folder = create(root + "/" + query);
            folders.add(folder);
            if (!replaces) {
                wirings.add(OutputWiring.of(spec(folder, query, request, format, run), request));
            }
        }
    }

    private static OutputSpec spec(
            OutputFiles folder, String query, OutputRequest request, ResultFormat format, String run) {
        return new OutputSpec(
                name(folder),
                "output folder:" + query + request.label(),
                request.form("--format " + format.extension()),
                List.of(query),
                false,
                writer -> new FolderOutput(folder, run, writer.restarted()));
    }

    private static String name(OutputFiles folder) {
        return "folder " + folder.path().getPath();
    }

    private static OutputFiles create(String path) {
        String reason = "it is not a folder that can be written to";
        try {
            Path folder = new Path(path);
            folder = folder.makeQualified(folder.getFileSystem());
            if (folder.getFileSystem().mkdirs(folder)) {
                return new OutputFiles(folder);
            }
        } catch (IOException | IllegalArgumentException e) {
            reason = String.valueOf(e.getMessage());
        }
        throw new UsageException("Cannot write to " + path + ": " + reason);
    }

    @Override
    public long neededSnapshot() {
        return wirings.stream().mapToLong(OutputWiring::neededSnapshot).max().orElse(Snapshots.INITIAL);
    }

    @Override
    public void attach(List<QueryOutput> outputs) {
        for (int query = 0; query < outputs.size(); query++) {
            DataStream<CommitterInput> files = files(query, Alerts.of(outputs.get(query), request));
            if (!replaces) {
                OutputWiring wiring = wirings.get(query);
                wiring.add(files);
                wiring.follow(outputs.get(query));
                wiring.commit();
            }
        }
    }

    private DataStream<CommitterInput> files(int query, QueryOutput result) {
        ResultLayout layout = layouts.get(query);
        String name = layout.schema().name();
        PartWriter.Target target = new PartWriter.Target(folders.get(query), name, run, format.extension(), replaces);
        if (!replaces && wirings.get(query).reconciles()) {
            return write(
                    wirings.get(query)
                            .reconciled(
                                    name,
                                    request.label(),
                                    new ChangeRecords(layout, 1).after(result.gathered()),
                                    request.differenceOfLines()),
                    name,
                    new PartWriter.OfLines(target));
        }
        boolean inOneFile = layout.marks() || format.isForReading() || format.needsAllRows(layout);
        return write(
                inOneFile ? result.gathered() : result.parallel(), name, new PartWriter.OfRows(target, format, layout));
    }

    private <T> DataStream<CommitterInput> write(DataStream<T> rows, String query, PartWriter<T> writer) {
        return QueryOutput.inOrder(rows)
                .transform("Write " + query, CommitterInput.TYPE, writer)
                .uid("parts:" + query + request.label())
                .setParallelism(rows.getParallelism());
    }

    /** A watch keeps what it showed before the query failed. */
    @Override
    public void leftFailing(String query) {
        if (!request.changes()) {
            unanswered.add(query);
        }
    }

    /** The record goes first, which stops a watch that still writes here. */
    @Override
    public void succeeded() throws IOException {
        if (!replaces) {
            return;
        }
        for (int query = 0; query < folders.size(); query++) {
            OutputFiles folder = folders.get(query);
            if (unanswered.contains(layouts.get(query).schema().name())) {
                remove(folder, part -> part.run().equals(run));
                continue;
            }
            List<PartName> own = folder.parts().stream()
                    .filter(part -> part.run().equals(run))
                    .toList();
            if (!own.isEmpty()) {
                folder.delete(RecordFiles.FOLDER);
                remove(folder, part -> !part.run().equals(run));
            }
            if (own.isEmpty() || !folder.parts().containsAll(own)) {
                throw new OutputTakenException(name(folder));
            }
        }
    }

    @Override
    public void failed() throws IOException {
        if (replaces) {
            for (OutputFiles folder : folders) {
                remove(folder, part -> part.run().equals(run));
            }
        }
    }

    private static void remove(OutputFiles folder, Predicate<PartName> test) throws IOException {
        for (PartName part : folder.parts()) {
            if (test.test(part)) {
                folder.delete(part.fileName());
            }
        }
    }
}
