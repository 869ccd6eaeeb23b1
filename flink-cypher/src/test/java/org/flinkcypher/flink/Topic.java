package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.testing.TestGraph;

/** A partitioned log in this JVM that feeds all tables of a graph. Rows keep the ids of their {@link TestGraph}. */
public final class Topic implements GraphSource {
    private static final int PARTITIONS = 4;
    private static final Map<String, Topic> BY_ID = new ConcurrentHashMap<>();

    /** Without a table, it only says that the partition has reached its time. */
    private record Entry(String table, TestGraph.Row row, long operation, long time) {}

    private final String id = UUID.randomUUID().toString();
    private final GraphSchema schema;
    private final SourceTiming timing;
    private final List<List<Entry>> partitions = IntStream.range(0, PARTITIONS)
            .<List<Entry>>mapToObj(partition -> new ArrayList<>())
            .toList();
    private final AtomicBoolean failsNext = new AtomicBoolean();
    private TestGraph written;
    private volatile boolean ended;

    public Topic(GraphSchema schema, SourceTiming timing) {
        this.schema = schema;
        this.timing = timing;
        written = new TestGraph(schema);
        BY_ID.put(id, this);
    }

    public Graph graph() {
        return graph(Map.of());
    }

    /** Tables are keyed and kept for good unless {@code settings} says otherwise. */
    Graph graph(Map<String, TableSettings> settings) {
        return new Graph(
                schema,
                tables().stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> settings.getOrDefault(name, TableSettings.KEYED))),
                List.of(this));
    }

    /** Writes the changes that lead from the graph written last to this one. */
    public synchronized void write(long time, TestGraph graph) {
        for (String table : tables()) {
            Set<TestGraph.Row> before = Set.copyOf(written.rows(table));
            Set<Long> ids = graph.rows(table).stream().map(TestGraph.Row::id).collect(Collectors.toSet());
            written.rows(table).stream()
                    .filter(row -> !ids.contains(row.id()))
                    .forEach(row -> append(new Entry(table, row, ChangeBatch.DELETE, time)));
            graph.rows(table).stream().filter(row -> !before.contains(row)).forEach(row -> put(time, table, row));
        }
        written = graph.copy();
    }

    synchronized void put(long time, String table, TestGraph.Row row) {
        append(new Entry(table, row, ChangeBatch.UPSERT, time));
    }

    /** Lets every snapshot up to this time close. */
    synchronized void pass(long time) {
        partitions.forEach(partition -> partition.add(new Entry(null, null, 0, time + 1)));
    }

    void failOnce() {
        failsNext.set(true);
    }

    public void end() {
        ended = true;
    }

    @Override
    public String name() {
        return timing.live() ? "topic" : "files";
    }

    @Override
    public Set<String> tables() {
        return schema.tables().stream()
                .filter(table -> table.kind() != TableSchema.Kind.IMPLIED_NODES)
                .map(TableSchema::name)
                .collect(Collectors.toSet());
    }

    @Override
    public SourceTiming timing() {
        return timing;
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return environment.addSource(new Reader(id, request), "Topic", MESSAGES).uid(name());
    }

    private void append(Entry entry) {
        partitions.get((int) (entry.row().id() % PARTITIONS)).add(entry);
    }

    private synchronized List<Entry> from(int partition, long offset) {
        List<Entry> entries = partitions.get(partition);
        return List.copyOf(entries.subList((int) offset, entries.size()));
    }

    private static final class Reader extends RichParallelSourceFunction<SourceMessage>
            implements CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        private final String topicId;
        private final SourceRequest request;
        private final long[] offsets = new long[PARTITIONS];
        private transient ListState<long[]> state;
        private volatile boolean cancelled;

        Reader(String topicId, SourceRequest request) {
            this.topicId = topicId;
            this.request = request;
        }

        @Override
        public void run(SourceContext<SourceMessage> out) throws InterruptedException {
            Topic topic = BY_ID.get(topicId);
            TaskInfo task = getRuntimeContext().getTaskInfo();
            for (boolean last = false; !last && !cancelled; Thread.sleep(5)) {
                last = topic.ended;
                for (int p = task.getIndexOfThisSubtask(); p < PARTITIONS; p += task.getNumberOfParallelSubtasks()) {
                    synchronized (out.getCheckpointLock()) {
                        poll(topic, p, out);
                    }
                }
                if (topic.failsNext.getAndSet(false)) {
                    throw new IllegalStateException("The failure that the test asked for");
                }
            }
        }

        private void poll(Topic topic, int partition, SourceContext<SourceMessage> out) {
            long eventTime = Progress.NO_TIME;
            for (Entry entry : topic.from(partition, offsets[partition])) {
                eventTime = Math.max(eventTime, entry.time());
                if (entry.table() != null && request.reads(entry.table())) {
                    out.collect(change(entry, partition));
                }
                offsets[partition]++;
            }
            if (topic.timing.live()) {
                out.collect(Progress.of(partition, PARTITIONS, Progress.State.CAUGHT_UP, eventTime));
            }
        }

        private ChangeBatch change(Entry entry, int partition) {
            SourceRequest.Table table = request.table(entry.table());
            TestGraph.Row row = entry.row();
            List<Object> values = new ArrayList<>(
                    List.of(entry.time(), (long) partition, offsets[partition], row.id(), 0L, row.start(), row.end()));
            values.add(null);
            for (Field field : ChangeBatch.valueFields(table.projection().fields())) {
                values.add(TestGraph.read(request.schema().table(entry.table()), row, field));
            }
            BatchBuilder rows = new BatchBuilder(values.size());
            rows.addValues(values, entry.operation());
            return new ChangeBatch(table.index(), rows.build(), ChangeBatch.NO_CLAIMS);
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            state = context.getOperatorStateStore()
                    .getUnionListState(new ListStateDescriptor<>("offsets", LongPrimitiveArraySerializer.INSTANCE));
            for (long[] restored : state.get()) {
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    offsets[partition] = Math.max(offsets[partition], restored[partition]);
                }
            }
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            state.update(List.of(offsets.clone()));
        }
    }
}
