package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.store.StoreSpec;

/**
 * Wires a job.
 *
 * <pre>
 * source → router → store + stage 0 → stage 1 → … → result
 *             └→ clock ┘
 * </pre>
 *
 * Every message is already a batch or a mark that others wait for, so none lingers in a network buffer.
 */
public final class Topology {
    private final StoreSpec store;
    private final Placement placement;
    private final String prefix;
    private final Consumer<DataStream<Overdue>> overdue;
    private final List<SingleOutputStreamOperator<StoreDelivery>> routers = new ArrayList<>();

    /**
     * @param name starts every uid
     * @param sources in the order of the spec; there must be at least one
     * @param overdue is given the stream of changes that came after their window, if there can be any
     */
    public Topology(
            StreamExecutionEnvironment environment,
            String name,
            StoreSpec store,
            List<DataStream<SourceMessage>> sources,
            Consumer<DataStream<Overdue>> overdue) {
        this.overdue = overdue;
        this.store = store;
        prefix = name + "-";
        placement = JobSettings.apply(environment);
        for (int index = 0; index < sources.size(); index++) {
            DataStream<SourceMessage> source = sources.get(index);
            String sourceName = store.sources().get(index).name();
            routers.add(source.transform(
                            "Route " + sourceName, InternalTypes.DELIVERY, new RouterOperator(store, index, placement))
                    .uid(prefix + "router-" + sourceName)
                    .setParallelism(source.getParallelism())
                    .setBufferTimeout(0));
        }
    }

    /** The rows of the store's tables. */
    public DataStream<ChangeBatch> contents() {
        return host(
                placement.deliver(union(routers), StoreDelivery::subtask),
                "Graph store",
                "store",
                MessageTypes.CHANGES,
                new ContentsOperator(store, placement));
    }

    public static DataStream<Long> lastChange(DataStream<ChangeBatch> contents) {
        return new DataStream<>(
                contents.getExecutionEnvironment(),
                new SideOutputTransformation<>(contents.getTransformation(), ContentsOperator.LAST_CHANGE));
    }

    /** The output of each query.  */
    public List<DataStream<ResultMessage>> results(Dataflow dataflow, long until, boolean failsAlone) {
        JobSpec job = new JobSpec(store, dataflow, dataflow.fingerprint(), placement, failsAlone);
        List<DataStream<StoreDelivery>> storeInputs = new ArrayList<>(routers);
        List<DataStream<Packet>> resultInputs = new ArrayList<>();
        if (store.isContinuous()) {
            SingleOutputStreamOperator<StoreDelivery> clock = clock(job, until);
            storeInputs.add(clock);
            resultInputs.add(clock.getSideOutput(Pulses.TAG));
        }
        List<SingleOutputStreamOperator<Packet>> stages = new ArrayList<>();
        stages.add(host(
                placement.deliver(union(storeInputs), StoreDelivery::subtask),
                "Graph store, " + dataflow.stageName(0),
                "store",
                InternalTypes.PACKET,
                new StoreOperator(job)));
        if (store.canHaveOverdue()) {
            overdue.accept(stages.get(0).getSideOutput(StoreOperator.OVERDUE));
        }
        for (int stage = 1; stage < dataflow.stageCount(); stage++) {
            stages.add(host(
                    deliver(packetsFor(stage, dataflow, stages)),
                    dataflow.stageName(stage),
                    "stage-" + stage + "-" + job.fingerprint(),
                    InternalTypes.PACKET,
                    new StageOperator(job, stage)));
        }
        resultInputs.addAll(packetsFor(dataflow.stageCount(), dataflow, stages));
        SingleOutputStreamOperator<ResultMessage> result =
                host(deliver(resultInputs), "Result", "result", MessageTypes.RESULT, new ResultOperator(job));
        return IntStream.range(0, dataflow.results().size())
                .<DataStream<ResultMessage>>mapToObj(query -> result.getSideOutput(ResultOperator.tag(query)))
                .toList();
    }

    private SingleOutputStreamOperator<StoreDelivery> clock(JobSpec job, long until) {
        // Never forwarded, and so never chained to a source that may finish before it.
        return union(routers.stream()
                        .map(router -> router.getSideOutput(RouterOperator.MARKS))
                        .toList())
                .global()
                .transform("Clock", InternalTypes.DELIVERY, new ClockOperator(job, until))
                .uid(prefix + "clock")
                .forceNonParallel()
                .setBufferTimeout(0);
    }

    private static List<? extends DataStream<Packet>> packetsFor(
            int stage, Dataflow dataflow, List<SingleOutputStreamOperator<Packet>> earlier) {
        return dataflow.predecessors(stage).stream()
                .map(sender -> earlier.get(sender).getSideOutput(PacketOutbox.tag(stage)))
                .toList();
    }

    private KeyedStream<Packet, Integer> deliver(List<? extends DataStream<Packet>> packets) {
        return placement.deliver(union(packets), Packet::subtask);
    }

    private <I, O> SingleOutputStreamOperator<O> host(
            KeyedStream<I, Integer> input, String name, String uid, TypeInformation<O> type, KeyedHost<I, O> operator) {
        return input.transform(name, type, operator)
                .uid(prefix + uid)
                .setParallelism(placement.parallelism())
                .setMaxParallelism(placement.shards().count())
                .setBufferTimeout(0);
    }

    @SuppressWarnings("unchecked")
    private static <T> DataStream<T> union(List<? extends DataStream<T>> streams) {
        DataStream<T> all = streams.get(0);
        for (DataStream<T> stream : streams.subList(1, streams.size())) {
            all = all.union(stream);
        }
        return all;
    }
}
