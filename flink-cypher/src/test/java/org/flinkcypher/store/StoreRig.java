package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;

/**
 * Readers, clock and store subtasks for one node table with the properties {@code a} and {@code b}, joined by channels
 * that deliver in a random interleaving. Each reader has the partition of its own number.
 */
final class StoreRig {
    private static final List<Field> VALUES = List.of(Field.property("a"), Field.property("b"));
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            new TableSchema("N", TableSchema.Kind.NODES, List.of("N"), false, Map.of(), true, "", "", true, -1)));
    private static final Shards SHARDS = new Shards(12);

    private final StoreSpec spec;
    private final Random random;
    private final int readers;
    private final List<Storage> storages = new ArrayList<>();
    private final List<GraphStore> stores = new ArrayList<>();
    private final List<Router> routers = new ArrayList<>();
    private final Map<String, Queue<Runnable>> channels = new LinkedHashMap<>();
    private final TreeMap<Long, Map<List<Object>, Long>> emitted = new TreeMap<>();
    private final ShardedState state;
    private final long budget;
    private final List<Recorder> recorders = new ArrayList<>();
    private Map<List<Object>, Long> replayed;
    private Clock clock;

    /** Whether the subtasks fall behind their input, each by a random number of steps. */
    boolean lags;

    long wall = 1_000_000_000;
    long rowsEmitted;
    final List<Overdue> setAside = new ArrayList<>();

    StoreRig(StoreSpec spec, int readers, int parallelism, long budget, Random random) {
        this.spec = spec;
        this.readers = readers;
        this.random = random;
        this.budget = budget;
        state = new ShardedState(SHARDS, random.nextBoolean());
        start(List.of(), parallelism);
    }

    static StoreSpec spec(TableSettings settings, SourceTiming timing, long every, long asOf, boolean durable) {
        List<Integer> output = List.of(ChangeBatch.FIRST_VALUE, ChangeBatch.FIRST_VALUE + 1);
        TableSpec table = new TableSpec(
                "N",
                TableSpec.Use.READ,
                false,
                true,
                settings,
                "",
                VALUES,
                output,
                Map.of(),
                List.of(0),
                List.of(new TableSpec.Input("s", timing)));
        return new StoreSpec(
                List.of(table),
                List.of(new StoreSpec.Source("s", timing)),
                every,
                asOf,
                asOf,
                durable,
                new Signature(Map.of()));
    }

    ChangeBuilder builder() {
        SourceRequest.Table table = new SourceRequest.Table(
                0, 0, new TableProjection("N", VALUES), spec.tables().get(0).settings());
        return new SourceRequest(SCHEMA, false, Map.of("N", table)).builder("N");
    }

    void send(int reader, SourceMessage message) {
        routers.get(reader).accept(message);
        for (int steps = random.nextInt(8); steps > 0; steps--) {
            deliverOne();
        }
    }

    void mark(int reader, Progress.State state, long eventTime) {
        send(reader, new Progress(reader, readers, state, eventTime, wall));
    }

    void drain() {
        deliverAll();
        stores.forEach(store -> catchUp(store));
    }

    /** Takes an aligned checkpoint when all work is done, and goes on with new objects that know only what it holds. */
    void restart() {
        routers.forEach(Router::beforeCheckpoint);
        drain();
        restore(stores.size(), false);
    }

    /** Takes a checkpoint at the first cut that the subtasks can agree on, and goes on at a random parallelism. */
    void interrupt() {
        routers.forEach(Router::beforeCheckpoint);
        deliverAll();
        long cut = stores.stream().mapToLong(GraphStore::frontier).max().orElseThrow();
        for (GraphStore store : stores) {
            while (store.frontier() < cut) {
                assertThat(store.step(cut)).isTrue();
            }
        }
        restore(1 + random.nextInt(4), false);
    }

    void end() {
        routers.forEach(Router::end);
        deliverAll();
        if (spec.isContinuous()) {
            broadcast(clock.end(wall));
            deliverAll();
        }
        stores.forEach(GraphStore::end);
        finish();
    }

    long frontier() {
        drain();
        return stores.get(0).frontier();
    }

    long count(ToLongFunction<StoreCounters> counter) {
        return stores.stream().map(GraphStore::counters).mapToLong(counter).sum();
    }

    /** The rows of elements, tombstones and claims, and the chunks in the blob stores. */
    long storedItems() {
        restart();
        return storages.stream()
                .mapToLong(storage -> storage.tables().table("elements/N", 0, 6).size()
                        + storage.tables().table("detailed elements/N", 0, 9).size()
                        + storage.tables().table("waiting/N", 1, 6).size()
                        + storage.tables().table("claims", 0, 2).size()
                        + storage.blobs().restoredLabels().size())
                .sum();
    }

    Set<Long> snapshots() {
        return emitted.keySet();
    }

    /** The sum of the output up to a snapshot. */
    Map<List<Object>, Long> at(long snapshot) {
        drain();
        Map<List<Object>, Long> sum = new HashMap<>();
        emitted.headMap(snapshot, true).values().forEach(rows -> rows.forEach((row, n) -> add(sum, row, n)));
        return sum;
    }

    /** What a rebuild would start from. */
    Map<List<Object>, Long> replay() {
        drain();
        for (int round = 0; round < 2; round++) {
            replayed = new HashMap<>();
            restore(stores.size(), true);
            stores.forEach(this::takeSomeSteps);
        }
        finish();
        Map<List<Object>, Long> sum = replayed;
        replayed = null;
        return sum;
    }

    static void add(Map<List<Object>, Long> bag, List<Object> row, long weight) {
        bag.merge(row, weight, (left, right) -> left + right == 0 ? null : left + right);
    }

    private static void addAll(Map<List<Object>, Long> bag, Batch rows) {
        IntStream.range(0, rows.size()).forEach(row -> add(bag, rows.row(row), rows.weight(row)));
    }

    private void finish() {
        while (lags && spec.durable() && random.nextInt(8) > 0) {
            stores.forEach(this::takeSomeSteps);
            interrupt();
        }
        drain();
        assertThat(stores).noneMatch(GraphStore::isLoading);
        assertThat(recorders).allMatch(recorder -> recorder.tablesEnded == recorder.tablesToEnd);
    }

    private void takeSomeSteps(GraphStore store) {
        long limit = random.nextBoolean() ? Snapshots.NEVER : random.nextInt(240) - 40;
        long before = store.frontier();
        for (int steps = random.nextInt(4); steps > 0; steps--) {
            store.step(limit);
        }
        assertThat(store.frontier()).isLessThanOrEqualTo(Math.max(limit, before));
    }

    private static void catchUp(GraphStore store) {
        boolean hasWork = true;
        while (hasWork) {
            hasWork = store.hasWork();
            assertThat(store.step(Snapshots.NEVER)).isEqualTo(hasWork);
        }
    }

    private void deliver(int subtask, StoreMessage message) {
        GraphStore store = stores.get(subtask);
        store.accept(message);
        if (!lags) {
            catchUp(store);
        } else if (random.nextInt(3) == 0) {
            takeSomeSteps(store);
        }
    }

    private void deliverAll() {
        while (channels.values().stream().anyMatch(channel -> !channel.isEmpty())) {
            deliverOne();
        }
    }

    private void restore(int parallelism, boolean replay) {
        assertThat(stores.stream().map(GraphStore::frontier).distinct()).hasSize(1);
        byte[] clockMetadata = clock.checkpoint();
        start(stores.stream().map(GraphStore::checkpoint).toList(), parallelism);
        clock.restore(clockMetadata);
        for (int subtask = 0; subtask < parallelism; subtask++) {
            stores.get(subtask).resume(replay);
            recorders.get(subtask).tablesToEnd = stores.get(subtask).isLoading() ? 1 : 0;
        }
    }

    private void start(List<byte[]> allMetadata, int parallelism) {
        List.of(storages, stores, routers, recorders).forEach(List::clear);
        clock = new Clock(spec, Snapshots.INITIAL, false);
        for (int subtask = 0; subtask < parallelism; subtask++) {
            storages.add(state.open(subtask, parallelism, budget));
            recorders.add(new Recorder());
            stores.add(new GraphStore(spec, storages.get(subtask), allMetadata, recorders.get(subtask)));
        }
        for (int index = 0; index < readers; index++) {
            StoreMessage.Reader reader = new StoreMessage.Reader(0, index, readers);
            routers.add(new Router(spec, reader, SHARDS, stores.size(), () -> wall, new Wires(index)));
        }
    }

    private void broadcast(StoreMessage.Close close) {
        for (int subtask = 0; subtask < stores.size(); subtask++) {
            int target = subtask;
            post("clock>" + subtask, () -> deliver(target, close));
        }
    }

    private void post(String channel, Runnable delivery) {
        channels.computeIfAbsent(channel, name -> new ArrayDeque<>()).add(delivery);
    }

    private void deliverOne() {
        List<Queue<Runnable>> busy =
                channels.values().stream().filter(channel -> !channel.isEmpty()).toList();
        if (!busy.isEmpty()) {
            busy.get(random.nextInt(busy.size())).remove().run();
        }
    }

    private final class Wires implements Router.Output {
        private final int reader;

        Wires(int reader) {
            this.reader = reader;
        }

        @Override
        public void toStore(int subtask, StoreMessage message) {
            post(reader + ">" + subtask, () -> deliver(subtask, message));
        }

        @Override
        public void toClock(StoreMessage.Mark mark) {
            if (spec.isContinuous()) {
                post(reader + ">clock", () -> clock.accept(mark).ifPresent(StoreRig.this::broadcast));
            }
        }
    }

    private final class Recorder implements GraphStore.Output {
        private long earliest = Snapshots.INITIAL;
        private int tablesToEnd = 1;
        private int tablesEnded;

        @Override
        public void changes(long snapshot, int table, Batch changes) {
            assertThat(snapshot).isGreaterThanOrEqualTo(earliest);
            earliest = snapshot;
            rowsEmitted += changes.size();
            assertThat(snapshot == Snapshots.INITIAL).isEqualTo(tablesEnded < tablesToEnd);
            addAll(replayed != null ? replayed : emitted.computeIfAbsent(snapshot, time -> new HashMap<>()), changes);
        }

        @Override
        public void setAside(Overdue change) {
            setAside.add(change);
        }

        @Override
        public void endTable(int table) {
            tablesEnded++;
        }

        @Override
        public void closeThrough(long snapshot) {
            earliest = snapshot + 1;
        }
    }
}
