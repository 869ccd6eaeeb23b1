package org.flinkcypher.jobs.output.history;

import com.google.common.collect.Iterables;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Hosts the {@link Committer} of one output. */
@SuppressWarnings("NullAway.Init")
final class OutputCommitter extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<CommitterInput, Void> {
    private static final long serialVersionUID = 1L;

    /** All of an output's keyed state is under one key. */
    static final String KEY = "";

    private final Admission admission;
    private final boolean takesCheckpoints;

    private transient ListState<byte[]> state;
    private transient Committer committer;

    OutputCommitter(Admission admission, boolean takesCheckpoints) {
        this.admission = admission;
        this.takesCheckpoints = takesCheckpoints;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(
                        new ListStateDescriptor<>("history", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        committer = new Committer(
                admission,
                takesCheckpoints,
                getRuntimeContext(),
                admission.output().keyed() ? context.getKeyedStateStore() : null,
                Iterables.getFirst(state.get(), null));
    }

    @Override
    public void open() throws Exception {
        committer().start();
    }

    @Override
    public void processElement(StreamRecord<CommitterInput> element) throws Exception {
        committer.accept(element.getValue());
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        committer().reachBarrier(checkpoint);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(List.of(committer.save()));
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        committer().commitThrough(checkpoint);
    }

    @Override
    public void finish() throws Exception {
        committer().finish();
    }

    @Override
    public void close() throws Exception {
        if (committer != null) {
            committer.close();
        }
        super.close();
    }

    /** With its state in reach, which only an element brings about by itself. */
    private Committer committer() {
        if (admission.output().keyed()) {
            setCurrentKey(KEY);
        }
        return committer;
    }
}
