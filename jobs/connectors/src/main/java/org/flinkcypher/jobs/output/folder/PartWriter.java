package org.flinkcypher.jobs.output.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.jobs.output.history.CommitterInput;
import org.jspecify.annotations.Nullable;

/** Writes one query's result to hidden files, one a subtask and checkpoint, and passes on the name of each whole one. */
abstract class PartWriter<T> extends AbstractStreamOperator<CommitterInput>
        implements OneInputStreamOperator<T, CommitterInput> {
    private static final long serialVersionUID = 1L;
    private static final int BUFFER_BYTES = 1 << 16;

    private final Target target;
    private transient long sequence;
    private transient long lastSnapshot;
    private transient boolean wroteAny;
    private transient @Nullable OpenPart part;

    /** @param reveals whether the writer renames its file itself, in a job of one commit that keeps no record */
    record Target(OutputFiles folder, String query, String run, String extension, boolean reveals)
            implements Serializable {}

    private record OpenPart(PartName name, FSDataOutputStream file, OutputStream buffer) {}

    private PartWriter(Target target) {
        this.target = target;
    }

    /** Writes what must come last in the current file. */
    void endFile() throws IOException {}

    @Override
    public final void initializeState(StateInitializationContext context) {
        sequence = context.getRestoredCheckpointId().orElse(0) + 1;
        wroteAny = context.isRestored();
        lastSnapshot = Snapshots.INITIAL;
    }

    /** The current file, which is about to get something of this snapshot. */
    final OutputStream file(long snapshot) throws IOException {
        lastSnapshot = Math.max(lastSnapshot, snapshot);
        if (part == null) {
            PartName name = PartName.hidden(sequence, subtask(), target.run(), target.extension());
            FSDataOutputStream file = target.folder().create(name.fileName());
            part = new OpenPart(name, file, new BufferedOutputStream(file, BUFFER_BYTES));
            wroteAny = true;
        }
        return part.buffer();
    }

    final boolean owesFirstFile() {
        return !wroteAny && subtask() == 0;
    }

    private int subtask() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) throws IOException {
        closePart();
        sequence = checkpoint + 1;
    }

    @Override
    public void finish() throws IOException {
        closePart();
    }

    private void closePart() throws IOException {
        OpenPart whole = part;
        if (whole == null) {
            return;
        }
        endFile();
        whole.buffer().flush();
        whole.file().sync();
        whole.file().close();
        part = null;
        String name = whole.name().fileName();
        if (target.reveals()) {
            target.folder().rename(name, whole.name().committedAs(sequence).fileName());
        } else {
            output.collect(
                    new StreamRecord<>(CommitterInput.ofRows(target.query(), lastSnapshot, name.getBytes(UTF_8))));
        }
    }

    @Override
    public final void close() throws Exception {
        if (part != null) {
            part.file().close();
            target.folder().delete(part.name().fileName());
        }
        super.close();
    }

    static final class OfRows extends PartWriter<ResultMessage> {
        private static final long serialVersionUID = 1L;

        private final ResultFormat format;
        private final ResultLayout layout;
        private transient @Nullable ResultWriter writer;

        OfRows(Target target, ResultFormat format, ResultLayout layout) {
            super(target);
            this.format = format;
            this.layout = layout;
        }

        @Override
        public void processElement(StreamRecord<ResultMessage> element) throws IOException {
            ResultMessage message = element.getValue();
            if (message instanceof ResultMessage.Rows rows) {
                writer(rows.time()).write(rows.time(), rows.rows());
            } else if (message instanceof ResultMessage.Complete
                    && layout.marks()
                    && message.time() != Snapshots.NEVER) {
                writer(message.time()).complete(message.time());
            }
        }

        private ResultWriter writer(long snapshot) throws IOException {
            OutputStream file = file(snapshot);
            if (writer == null) {
                writer = format.open(file, layout);
            }
            return writer;
        }

        @Override
        void endFile() throws IOException {
            if (writer != null) {
                writer.finish();
                writer = null;
            }
        }

        /** An empty result still has a file, with its header or schema. */
        @Override
        public void finish() throws IOException {
            if (owesFirstFile()) {
                writer(Snapshots.INITIAL);
            }
            super.finish();
        }
    }

    static final class OfLines extends PartWriter<Outgoing> {
        private static final long serialVersionUID = 1L;

        OfLines(Target target) {
            super(target);
        }

        @Override
        public void processElement(StreamRecord<Outgoing> element) throws IOException {
            Outgoing line = element.getValue();
            if (line.isWritten()) {
                file(line.time()).write((line.value() + "\n").getBytes(UTF_8));
            }
        }
    }
}
