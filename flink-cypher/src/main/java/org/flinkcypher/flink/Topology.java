package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.store.StoreMessage;
import org.flinkcypher.store.StoreSpec;
import org.jspecify.annotations.Nullable;

/**
 * Wires a job.
 *
 * <pre>
 * source → router → worker (store, all steps) → result
 *             └→ clock ┘ ↓  ↑
 *                       return
 * </pre>
 *
 * Every message is already a batch or a mark that others wait for, so none lingers in a network buffer.
 */
public final class Topology {
    private final StoreSpec store;
    private final Shards shards;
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
        shards = JobSettings.apply(environment);
        for (int index = 0; index < sources.size(); index++) {
            DataStream<SourceMessage> source = sources.get(index);
            String sourceName = store.sources().get(index).name();
            routers.add(source.transform(
                            "Route " + sourceName, InternalTypes.DELIVERY, new RouterOperator(store, index, shards))
                    .uid(prefix + "router-" + sourceName)
                    .setParallelism(source.getParallelism())
                    .setBufferTimeout(0));
        }
    }

    /** The rows of the store's tables. */
    public DataStream<ChangeBatch> contents() {
        return host(
                toStore(routers), "Graph store", "store", MessageTypes.CHANGES, new ContentsOperator(store, shards));
    }

    public static DataStream<Long> lastChange(DataStream<ChangeBatch> contents) {
        return Transformations.sideOutput(
                contents.getExecutionEnvironment(), contents.getTransformation(), ContentsOperator.LAST_CHANGE);
    }

    /** The output of each query of the dataflow. */
    public List<DataStream<ResultMessage>> results(Dataflow dataflow, long until, boolean failsAlone) {
        JobSpec job = job(dataflow, failsAlone, null);
        SingleOutputStreamOperator<ResultMessage> result = host(
                Delivery.keyed(loop(job, until, null), shards, ResultPacket::subtask, ResultPacket::receivers),
                "Result",
                "result",
                MessageTypes.RESULT,
                new ResultOperator(job));
        return IntStream.range(0, dataflow.results().size())
                .<DataStream<ResultMessage>>mapToObj(query -> result.getSideOutput(ResultOperator.tag(query)))
                .toList();
    }

    /**
     * What a handler makes of the answers to the queries that are asked of a kept graph.
     *
     * @param requests null where the handler asks
     */
    public DataStream<ResultBundle> answers(
            Dataflow graph,
            long until,
            RequestPlanner planner,
            @Nullable DataStream<QueryRequest> requests,
            AnswerHandler.Factory handler) {
        DataStream<QueryRequest> asked = requests != null
                ? requests
                : routers.get(0)
                        .getExecutionEnvironment()
                        .fromSource(
                                new RequestQueue(planner.id().toString()),
                                WatermarkStrategy.noWatermarks(),
                                "Queries",
                                MessageTypes.REQUEST)
                        .uid(prefix + "queries")
                        .forceNonParallel();
        DataStream<ResultBundle> answers = Delivery.keyed(
                        loop(job(graph, true, planner), until, asked),
                        AnswersOperator.SHARDS,
                        ResultPacket::subtask,
                        ResultPacket::receivers)
                .transform("Answers", Share.BUNDLE, new AnswersOperator(planner, handler))
                .uid(prefix + "answers")
                .forceNonParallel()
                .setBufferTimeout(0);
        if (requests == null) {
            Delivery.coLocate(prefix + "queries", List.of(asked, answers));
        }
        return answers;
    }

    private JobSpec job(Dataflow dataflow, boolean failsAlone, @Nullable RequestPlanner planner) {
        return new JobSpec(
                store,
                dataflow,
                dataflow.fingerprint(),
                shards,
                failsAlone,
                UUID.randomUUID().toString(),
                planner);
    }

    /** All up to the result, whose input this returns. */
    private DataStream<ResultPacket> loop(JobSpec job, long until, @Nullable DataStream<QueryRequest> requests) {
        List<DataStream<StoreDelivery>> workerInputs = new ArrayList<>(routers);
        List<DataStream<ResultPacket>> resultInputs = new ArrayList<>();
        List<DataStream<?>> coLocated = new ArrayList<>();
        if (store.isContinuous()) {
            SingleOutputStreamOperator<StoreDelivery> clock = clock(job, until, requests);
            workerInputs.add(clock);
            resultInputs.add(clock.getSideOutput(Pulses.TAG));
        }
        if (store.isContinuous()
                && store.durable()
                && requests == null
                && store.sources().stream().noneMatch(source -> source.timing().live())) {
            DataStream<StoreDelivery> completion = completion(job);
            workerInputs.add(completion);
            coLocated.add(completion);
        }
        SingleOutputStreamOperator<ResultPacket> worker =
                host(toStore(workerInputs), "Worker", "store", InternalTypes.RESULT_PACKET, new WorkerOperator(job));
        coLocated.add(worker);
        DataStream<ResultPacket> loop = loopBack(worker);
        coLocated.add(loop);
        resultInputs.add(loop);
        Delivery.coLocate(prefix + "loop", coLocated);
        if (store.canHaveOverdue()) {
            overdue.accept(worker.getSideOutput(WorkerOperator.OVERDUE));
        }
        resultInputs.add(worker);
        return union(resultInputs);
    }

    private SingleOutputStreamOperator<StoreDelivery> clock(
            JobSpec job, long until, @Nullable DataStream<QueryRequest> requests) {
        List<DataStream<StoreMessage>> inputs = new ArrayList<>();
        routers.forEach(router -> inputs.add(router.getSideOutput(RouterOperator.MARKS)));
        if (requests != null) {
            inputs.add(Gathering.inOrder(requests)
                    .map(query -> new StoreMessage.Request(0, Snapshots.INITIAL, query), InternalTypes.STORE_MESSAGE)
                    .name("Requests")
                    .setParallelism(requests.getParallelism())
                    .setBufferTimeout(0));
        }
        // Never forwarded, and so never chained to a source that may finish before it.
        return union(inputs)
                .global()
                .transform("Clock", InternalTypes.DELIVERY, new ClockOperator(job, until))
                .uid(prefix + "clock")
                .forceNonParallel()
                .setBufferTimeout(0);
    }

    /** It emits nothing, but feeds the result all the same: the Table API keeps only the operators that lead to a sink. */
    private DataStream<ResultPacket> loopBack(SingleOutputStreamOperator<ResultPacket> worker) {
        return worker.getSideOutput(WorkerHost.PEERS)
                .partitionCustom((Integer subtask, int count) -> subtask, PeerMessage::subtask)
                .transform("Return", InternalTypes.RESULT_PACKET, new ReturnOperator())
                .uid(prefix + "return")
                .setMaxParallelism(shards.count());
    }

    private DataStream<StoreDelivery> completion(JobSpec job) {
        return routers.get(0)
                .getExecutionEnvironment()
                .fromSource(
                        new Completion(job.completion()),
                        WatermarkStrategy.noWatermarks(),
                        "Until the replay is done",
                        InternalTypes.DELIVERY)
                .uid(prefix + "completion")
                .forceNonParallel();
    }

    private KeyedStream<StoreDelivery, Integer> toStore(List<? extends DataStream<StoreDelivery>> inputs) {
        return Delivery.keyed(union(inputs), shards, StoreDelivery::subtask, StoreDelivery::receivers);
    }

    private <I, O> SingleOutputStreamOperator<O> host(
            KeyedStream<I, Integer> input, String name, String uid, TypeInformation<O> type, KeyedHost<I, O> operator) {
        return input.transform(name, type, operator)
                .uid(prefix + uid)
                .setMaxParallelism(shards.count())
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
