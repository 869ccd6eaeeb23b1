package org.flinkcypher.flink;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.store.EmittedResults;
import org.jspecify.annotations.Nullable;

/** Nets each snapshot's rows and sends them to the side output of their query. */
@SuppressWarnings("NullAway.Init")
final class ResultOperator extends KeyedHost<Packet, ResultMessage> implements ResultCollector.Listener {
    private static final long serialVersionUID = 1L;

    private final JobSpec job;
    private transient List<OutputTag<ResultMessage>> tags;
    private transient ResultCollector collector;
    private transient @Nullable EmittedResults emitted;
    private transient List<Resumption> resumptions;
    private transient MemoState memo;
    private transient Counter rowsOut;
    private transient boolean announced;
    private transient volatile long complete;

    ResultOperator(JobSpec job) {
        super(job.placement());
        this.job = job;
    }

    static OutputTag<ResultMessage> tag(int query) {
        return new OutputTag<>("query " + query, MessageTypes.RESULT);
    }

    @Override
    void start(StateInitializationContext context) throws Exception {
        tags = IntStream.range(0, job.dataflow().results().size())
                .mapToObj(ResultOperator::tag)
                .toList();
        resumptions = List.of();
        memo = new MemoState(context, "results");
        if (job.store().isContinuous() && job.store().durable()) {
            emitted = new EmittedResults(job.dataflow().results(), job.store().every(), space("results"), this);
            boolean rebuilds = job.rebuilds(PlanMemo.planHasChanged(context, job.fingerprint()));
            List<byte[]> restored = memo.restored();
            if (!restored.isEmpty()) {
                resumptions = emitted.restore(restored.get(0), rebuilds);
            }
        }
        collector = new ResultCollector(job.dataflow(), placement().parallelism(), emitted == null ? this : emitted);
        complete = Snapshots.INITIAL;
        rowsOut = getMetricGroup().counter("rowsOut");
        getMetricGroup().gauge("snapshotTime", () -> complete);
        getMetricGroup()
                .gauge("snapshotLag", () -> complete == Snapshots.INITIAL ? -1 : System.currentTimeMillis() - complete);
    }

    @Override
    public void open() {
        for (int query = 0; query < resumptions.size(); query++) {
            String name = job.dataflow().results().get(query).name();
            output.collect(Resumptions.tag(name), new StreamRecord<>(resumptions.get(query)));
        }
    }

    @Override
    void accept(Packet packet) {
        collector.receive(packet);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        if (emitted != null) {
            memo.write(emitted.checkpoint());
        }
    }

    @Override
    public void rows(int query, long time, Batch changes) {
        rowsOut.inc(changes.size());
        output.collect(tags.get(query), new StreamRecord<>(new ResultMessage.Rows(time, changes)));
    }

    @Override
    public void closedThrough(long time) {
        long snapshot = job.store().isContinuous()
                ? Snapshots.atOrBefore(time, job.store().every())
                : time;
        if (announced && snapshot == complete) {
            return;
        }
        announced = true;
        complete = snapshot;
        for (OutputTag<ResultMessage> tag : tags) {
            output.collect(tag, new StreamRecord<>(new ResultMessage.Complete(snapshot)));
        }
    }
}
