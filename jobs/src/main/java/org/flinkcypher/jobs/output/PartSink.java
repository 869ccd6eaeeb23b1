package org.flinkcypher.jobs.output;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.RecoverableWriter;
import org.apache.flink.core.fs.RecoverableWriter.CommitRecoverable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.flinkcypher.graph.change.ResultMessage;
import org.jspecify.annotations.Nullable;

/**
 * Writes one query's result to files that appear whole: one a subtask and checkpoint, when the checkpoint completes, or
 * at the end of a job without checkpoints. Flink's own file sink commits the same way, but its names do not sort and it
 * leaves no file for an empty result.
 */
record PartSink(Path folder, String run, ResultFormat format, ResultLayout layout)
        implements Sink<ResultMessage>,
                SupportsCommitter<CommitRecoverable>,
                SupportsWriterState<ResultMessage, CommitRecoverable> {
    private static final int BUFFER_BYTES = 1 << 16;

    private RecoverableWriter files() throws IOException {
        return folder.getFileSystem().createRecoverableWriter();
    }

    @Override
    public Writer createWriter(WriterInitContext context) {
        return new Writer(
                this,
                context.getTaskInfo().getIndexOfThisSubtask(),
                context.getRestoredCheckpointId().orElse(0) + 1);
    }

    @Override
    public Writer restoreWriter(WriterInitContext context, Collection<CommitRecoverable> none) {
        return createWriter(context);
    }

    @Override
    public SimpleVersionedSerializer<CommitRecoverable> getWriterStateSerializer() {
        return getCommittableSerializer();
    }

    @Override
    public Committer<CommitRecoverable> createCommitter(CommitterInitContext context) throws IOException {
        RecoverableWriter files = files();
        return new Committer<>() {
            @Override
            public void commit(Collection<CommitRequest<CommitRecoverable>> requests) throws IOException {
                for (CommitRequest<CommitRecoverable> request : requests) {
                    files.recoverForCommit(request.getCommittable()).commitAfterRecovery();
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SimpleVersionedSerializer<CommitRecoverable> getCommittableSerializer() {
        try {
            return files().getCommitRecoverableSerializer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record OpenPart(RecoverableFsDataOutputStream file, OutputStream buffer, ResultWriter writer) {}

    /** It keeps no state, but only a stateful writer is told the ids of checkpoints, which may skip. */
    static final class Writer
            implements CommittingSinkWriter<ResultMessage, CommitRecoverable>,
                    StatefulSinkWriter<ResultMessage, CommitRecoverable> {
        private final PartSink sink;
        private final int subtask;
        private long sequence;
        private boolean wroteAny;
        private @Nullable OpenPart part;

        Writer(PartSink sink, int subtask, long sequence) {
            this.sink = sink;
            this.subtask = subtask;
            this.sequence = sequence;
            this.wroteAny = sequence > 1;
        }

        @Override
        public void write(ResultMessage message, Context context) throws IOException {
            if (message instanceof ResultMessage.Rows rows) {
                open().writer().write(rows.time(), rows.rows());
            } else if (sink.layout().marks()) {
                open().writer().complete(message.time());
            }
        }

        private OpenPart open() throws IOException {
            if (part == null) {
                PartName name = new PartName(
                        sequence, subtask, sink.run(), sink.format().extension());
                RecoverableFsDataOutputStream file = sink.files().open(new Path(sink.folder(), name.fileName()));
                OutputStream buffer = new BufferedOutputStream(file, BUFFER_BYTES);
                part = new OpenPart(file, buffer, sink.format().open(buffer, sink.layout()));
                wroteAny = true;
            }
            return part;
        }

        /** An empty result still has a file, with its header or schema. */
        @Override
        public void flush(boolean endOfInput) throws IOException {
            if (endOfInput && subtask == 0 && !wroteAny) {
                open();
            }
        }

        @Override
        public Collection<CommitRecoverable> prepareCommit() throws IOException {
            if (part == null) {
                return List.of();
            }
            part.writer().finish();
            part.buffer().flush();
            CommitRecoverable pending = part.file().closeForCommit().getRecoverable();
            part = null;
            return List.of(pending);
        }

        @Override
        public List<CommitRecoverable> snapshotState(long checkpoint) {
            sequence = checkpoint + 1;
            return List.of();
        }

        @Override
        public void close() throws IOException {
            if (part != null) {
                part.file().close();
            }
        }
    }
}
