package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.change.ResultMessage;

/** One query's output across runs of its job. Like a transactional sink, it forgets what a restore takes back. */
public final class Transcript {
    private static final Map<String, Transcript> BY_ID = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final List<ResultMessage> messages = Collections.synchronizedList(new ArrayList<>());
    private volatile int starts;

    public Transcript() {
        BY_ID.put(id, this);
    }

    void attach(QueryOutput output) {
        output.gathered()
                .map(new Writer(id), MessageTypes.RESULT)
                .uid("transcript-" + output.schema().name())
                .setParallelism(1);
    }

    int starts() {
        return starts;
    }

    public List<ResultMessage> messages() {
        return new ArrayList<>(messages);
    }

    boolean isCompleteThrough(long time) {
        return messages().stream().anyMatch(mark -> mark instanceof ResultMessage.Complete && mark.time() >= time);
    }

    /** Whether the output has said what the snapshot holds: a mark, or that the query is failing in it. */
    boolean hasReached(long time, boolean failing) {
        return failing ? isFailingAt(time) : isCompleteThrough(time);
    }

    boolean isFailingAt(long time) {
        boolean failing = false;
        for (ResultMessage message : messages()) {
            failing = message.time() <= time ? message instanceof ResultMessage.Failing : failing;
        }
        return failing;
    }

    /** The sum of the output up to a snapshot. */
    Map<String, Long> at(long time, Function<List<Object>, String> text) {
        return sum(messages(), time, text);
    }

    static Map<String, Long> sum(List<ResultMessage> messages, long time, Function<List<Object>, String> text) {
        Map<String, Long> sum = new TreeMap<>();
        for (ResultMessage message : messages) {
            if (message instanceof ResultMessage.Rows changes && changes.time() <= time) {
                for (int row = 0; row < changes.rows().size(); row++) {
                    sum.merge(
                            text.apply(changes.rows().row(row)), changes.rows().weight(row), Long::sum);
                }
            }
        }
        sum.values().removeIf(weight -> weight == 0);
        return sum;
    }

    Map<String, Long> at(long time) {
        return at(time, Object::toString);
    }

    /** The rows of one snapshot, each after its weight. */
    List<String> changesAt(long time) {
        return messages().stream()
                .filter(message -> message instanceof ResultMessage.Rows && message.time() == time)
                .flatMap(message ->
                        ((ResultMessage.Rows) message).rows().toString().lines())
                .toList();
    }

    /** Snapshots come in order, none has rows after its mark, and no row comes twice in one. */
    void assertWellFormed() {
        Set<List<Object>> seen = new HashSet<>();
        long earliest = Long.MIN_VALUE;
        for (ResultMessage message : messages()) {
            assertThat(message.time()).isGreaterThanOrEqualTo(earliest);
            earliest = message instanceof ResultMessage.Complete ? message.time() + 1 : message.time();
            if (message instanceof ResultMessage.Rows changes) {
                for (int row = 0; row < changes.rows().size(); row++) {
                    assertThat(changes.rows().weight(row)).isNotZero();
                    assertThat(seen.add(List.of(changes.time(), changes.rows().row(row))))
                            .isTrue();
                }
            }
        }
    }

    private static final class Writer implements MapFunction<ResultMessage, ResultMessage>, CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        private final String id;
        private transient ListState<Integer> length;

        Writer(String id) {
            this.id = id;
        }

        @Override
        public ResultMessage map(ResultMessage message) {
            BY_ID.get(id).messages.add(message);
            return message;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            length = context.getOperatorStateStore()
                    .getListState(new ListStateDescriptor<>("length", IntSerializer.INSTANCE));
            Transcript transcript = BY_ID.get(id);
            int kept = context.isRestored() ? length.get().iterator().next() : 0;
            synchronized (transcript.messages) {
                int size = transcript.messages.size();
                transcript.messages.subList(Math.min(kept, size), size).clear();
                transcript.starts++;
            }
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            length.update(List.of(BY_ID.get(id).messages.size()));
        }
    }
}
