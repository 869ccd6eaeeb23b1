package org.flinkcypher.flink;

import com.google.common.collect.Iterables;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.QueryRequest;

/** Requests for a live graph, and all that it has answered. Like a topic and a transactional sink, both follow restores. */
final class RequestLog {
    private static final Map<String, RequestLog> BY_ID = new ConcurrentHashMap<>();

    final List<QueryRequest> requests = new CopyOnWriteArrayList<>();
    private final String id = UUID.randomUUID().toString();
    private final List<ResultBundle.Part> answers = Collections.synchronizedList(new ArrayList<>());
    private final AtomicInteger starts = new AtomicInteger();
    private volatile boolean ended;

    RequestLog() {
        BY_ID.put(id, this);
    }

    void addTo(StreamExecutionEnvironment environment, Graph graph, JobOptions options) {
        DataStream<QueryRequest> asked = environment
                .addSource(new Reader(id), "Requests", LiveGraph.REQUESTS)
                .uid("requests");
        new LiveGraph(graph, options)
                .addTo(environment, asked)
                .global()
                .map(new Writer(id), Types.INT)
                .uid("answers")
                .setParallelism(1);
    }

    void end() {
        ended = true;
    }

    int starts() {
        return starts.get();
    }

    List<ResultMessage> answersTo(String name) {
        return List.copyOf(answers).stream()
                .filter(part -> part.query().equals(name))
                .map(ResultBundle.Part::message)
                .toList();
    }

    /** Keeps one number in checkpoints. */
    private abstract static class Counting implements CheckpointedFunction, Serializable {
        private static final long serialVersionUID = 1L;

        private final String id;
        private transient ListState<Integer> state;
        int count;

        Counting(String id) {
            this.id = id;
        }

        RequestLog log() {
            return BY_ID.get(id);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            state = context.getOperatorStateStore()
                    .getListState(new ListStateDescriptor<>("count", IntSerializer.INSTANCE));
            count = Iterables.getFirst(state.get(), 0);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            state.update(List.of(count));
        }
    }

    private static final class Reader extends Counting implements SourceFunction<QueryRequest> {
        private static final long serialVersionUID = 1L;

        private volatile boolean cancelled;

        Reader(String id) {
            super(id);
        }

        @Override
        public void run(SourceContext<QueryRequest> out) throws InterruptedException {
            for (boolean last = false; !last && !cancelled; Thread.sleep(2)) {
                last = log().ended;
                synchronized (out.getCheckpointLock()) {
                    while (count < log().requests.size()) {
                        out.collect(log().requests.get(count++));
                    }
                }
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }

    private static final class Writer extends Counting implements MapFunction<ResultBundle, Integer> {
        private static final long serialVersionUID = 1L;

        Writer(String id) {
            super(id);
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            super.initializeState(context);
            synchronized (log().answers) {
                log().answers.subList(count, log().answers.size()).clear();
            }
            log().starts.incrementAndGet();
        }

        @Override
        public Integer map(ResultBundle bundle) {
            log().answers.addAll(bundle.parts());
            count += bundle.parts().size();
            return count;
        }
    }
}
