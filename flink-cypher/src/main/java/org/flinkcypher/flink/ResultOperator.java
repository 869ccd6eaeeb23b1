package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.dataflow.StandingErrors;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.Resumption;
import org.flinkcypher.graph.change.StatusNotices;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.store.Lag;
import org.flinkcypher.store.MetadataCodec;

/** Nets each snapshot's rows and sends them to the side output of their query. */
@SuppressWarnings("NullAway.Init")
final class ResultOperator extends KeyedHost<ResultPacket, ResultMessage> implements EmittedResults.Output {

    private static final long serialVersionUID = 1L;

    private final JobSpec job;
    private transient List<OutputTag<ResultMessage>> tags;
    private transient ResultCollector collector;
    private transient EmittedResults emitted;
    private transient List<Resumption> resumptions;
    private transient MetadataState metadata;
    private transient MetadataState initialErrors;

    private transient Counter rowsOut;
    private transient List<Counter> rowsOutByQuery;
    private transient Lag lag;

    /** Empty in all subtasks but the one that knows the errors. */
    private transient List<StatusReport> reports;

    private transient Bundler shares;
    private transient StatusNotices notices;
    private transient volatile long complete;

    ResultOperator(JobSpec job) {
        super(job.shards());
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
        shares = Bundler.ofShares(getRuntimeContext().getTaskInfo(), output);
        resumptions = List.of();
        metadata = new MetadataState(context, "results");
        long every = job.store().isContinuous() ? job.store().every() : 1;
        boolean continuous = job.store().isContinuous();
        StateSpace state = space("results");
        emitted = new EmittedResults(job.dataflow(), every, continuous && isDurable(), state, this);
        boolean rebuilds = isDurable() && job.rebuilds(PlanMetadata.planHasChanged(context, job.fingerprint()));
        List<byte[]> restored = metadata.restored();
        if (!restored.isEmpty()) {
            List<Resumption> positions = emitted.restore(restored.get(0), rebuilds);
            resumptions = continuous ? positions : List.of();
        }
        collector = new ResultCollector(job.dataflow(), state, emitted, emitted);
        initialErrors = new MetadataState(context, "initial errors");
        List<byte[]> counts = initialErrors.restored();
        if (!rebuilds && !counts.isEmpty()) {
            collector.resume(MetadataCodec.decode(counts.get(0), ResultOperator::readCounts));
        }

        startReports();
        complete = Snapshots.INITIAL;
        rowsOut = getMetricGroup().counter("rowsOut");
        getMetricGroup().gauge("snapshotTime", () -> complete);
        lag = new Lag(System.currentTimeMillis());
        getMetricGroup().gauge("snapshotLag", () -> lag.millis(System.currentTimeMillis()));
        rowsOutByQuery = new ArrayList<>();
        for (ResultSpec result : job.dataflow().results()) {
            int query = rowsOutByQuery.size();
            MetricGroup group = StepMetrics.ofQuery(getMetricGroup(), result.name());
            rowsOutByQuery.add(group.counter("queryRowsOut"));
            group.gauge("queryStateBytes", () -> emitted.stateBytes(query));
        }
    }

    private boolean isDurable() {
        return job.store().durable();
    }

    private void startReports() {
        notices = new StatusNotices(LOG::warn, LOG::info);
        reports = new ArrayList<>();
        if (job.failsAlone() && shards().subtask(StandingErrors.KEY, parallelism()) == subtask()) {
            for (ResultSpec result : job.dataflow().results()) {
                StatusReport report = new StatusReport(QueryStatus.sound(result.name()));
                StepMetrics.ofQuery(getMetricGroup(), result.name()).gauge("failing", report);
                getRuntimeContext().addAccumulator("status of " + result.name(), report);
                reports.add(report);
            }
        }
    }

    @Override
    public void open() throws Exception {
        for (int query = 0; query < resumptions.size(); query++) {
            String name = job.dataflow().results().get(query).name();
            output.collect(Resumptions.tag(name), new StreamRecord<>(resumptions.get(query)));
        }
        Failures.withoutRestart(emitted::resume);
        shares.flush();
    }

    @Override
    void accept(ResultPacket packet) {
        Lag.Pulse pulse = Pulses.in(packet);
        if (pulse != null) {
            lag.note(pulse);
        } else {
            collector.receive(packet);
            // Once for all the snapshots that the packet has closed.
            shares.flush();
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        if (isDurable()) {
            initialErrors.write(MetadataCodec.encode(collector.suspend(), ResultOperator::writeCounts));
            metadata.write(emitted.checkpoint());
        }
    }

    private static void writeCounts(Map<String, Long> byQuery, DataOutput out) throws IOException {
        out.writeInt(byQuery.size());
        for (Map.Entry<String, Long> count : byQuery.entrySet()) {
            out.writeUTF(count.getKey());
            out.writeLong(count.getValue());
        }
    }

    private static Map<String, Long> readCounts(DataInput in) throws IOException {
        Map<String, Long> byQuery = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            byQuery.put(in.readUTF(), in.readLong());
        }
        return byQuery;
    }

    @Override
    public void emit(int query, ResultMessage message) {
        if (message instanceof ResultMessage.Rows rows) {
            rowsOut.inc(rows.rows().size());
            rowsOutByQuery.get(query).inc(rows.rows().size());
        } else if (message instanceof ResultMessage.Failing failing) {
            QueryError error = failing.error();
            if (!job.failsAlone() && error != null) {
                shares.flush();
                throw new EvaluationException(error);
            } else if (!job.failsAlone()) {
                return;
            } else if (error != null) {
                report(query, status -> status.failingSince(failing.time(), error));
            }
        }
        output.collect(tags.get(query), new StreamRecord<>(message));
        shares.add(job.dataflow().results().get(query).name(), message);
    }

    @Override
    public void recovered(int query, long time) {
        if (!reports.isEmpty() && reports.get(query).status().failing()) {
            report(query, status -> status.recoveredAt(time));
        }
    }

    private void report(int query, UnaryOperator<QueryStatus> change) {
        StatusReport report = reports.get(query);
        report.add(change.apply(report.status()));
        notices.note(report.status(), System.nanoTime());
    }

    @Override
    public void closedThrough(long time) {
        complete = time;
        lag.completeThrough(time);
        reports.forEach(report -> notices.note(report.status(), System.nanoTime()));
    }
}
