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
import java.util.function.Consumer;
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
import org.flinkcypher.state.page.StateSpace;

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
    private Clock clock;
    long wall = 1_000_000_000;
    long rowsEmitted;
    final List<Overdue> setAside = new ArrayList<>();

    StoreRig(StoreSpec spec, int readers, int parallelism, long budget, Random random) {
        this.spec = spec;
        this.readers = readers;
        this.random = random;
        int each = SHARDS.count() / parallelism;
        boolean onDisk = random.nextBoolean();
        for (int subtask = 0; subtask < parallelism; subtask++) {
            Shelf shelf = new ShelfOfKind(new MemoryShelf(subtask * each, each), onDisk);
            storages.add(new Storage(SHARDS, StateSpace.inMemory(), shelf, budget));
        }
        start(List.of());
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
        while (channels.values().stream().anyMatch(channel -> !channel.isEmpty())) {
            deliverOne();
        }
    }

    /** Takes an aligned checkpoint, and goes on with new objects that know only what it holds. */
    void restart() {
        routers.forEach(Router::beforeCheckpoint);
        drain();
        assertThat(stores.stream().map(GraphStore::frontier).distinct()).hasSize(1);
        byte[] clockMemo = clock.checkpoint();
        start(stores.stream().map(GraphStore::checkpoint).toList());
        clock.restore(clockMemo);
    }

    void end() {
        routers.forEach(Router::end);
        drain();
        if (spec.isContinuous()) {
            broadcast(clock.end(wall));
            drain();
        }
        stores.forEach(GraphStore::end);
    }

    long frontier() {
        drain();
        return stores.get(0).frontier();
    }

    long count(ToLongFunction<StoreCounters> counter) {
        return stores.stream().map(GraphStore::counters).mapToLong(counter).sum();
    }

    /** The rows of elements, tombstones and claims, and the chunks on the shelves. */
    long storedItems() {
        restart();
        return storages.stream()
                .mapToLong(storage -> storage.tables().table("elements/N", 0, 6).size()
                        + storage.tables().table("detailed elements/N", 0, 9).size()
                        + storage.tables().table("waiting/N", 1, 6).size()
                        + storage.tables().table("claims", 0, 2).size()
                        + storage.shelf().restoredLabels().size())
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
        List<byte[]> memos = stores.stream().map(GraphStore::checkpoint).toList();
        Map<List<Object>, Long> sum = new HashMap<>();
        Consumer<ChangeBatch> out = changes -> addAll(sum, changes.rows());
        storages.forEach(storage -> new GraphStore(spec, storage, memos, LocalStore.contentsTo(out)).resume(true));
        return sum;
    }

    static void add(Map<List<Object>, Long> bag, List<Object> row, long weight) {
        bag.merge(row, weight, (left, right) -> left + right == 0 ? null : left + right);
    }

    private static void addAll(Map<List<Object>, Long> bag, Batch rows) {
        IntStream.range(0, rows.size()).forEach(row -> add(bag, rows.row(row), rows.weight(row)));
    }

    private void start(List<byte[]> memos) {
        stores.clear();
        routers.clear();
        clock = new Clock(spec, Snapshots.INITIAL, false);
        storages.forEach(storage -> stores.add(new GraphStore(spec, storage, memos, new Recorder())));
        for (int index = 0; index < readers; index++) {
            StoreMessage.Reader reader = new StoreMessage.Reader(0, index, readers);
            routers.add(new Router(spec, reader, SHARDS, stores.size(), () -> wall, new Wires(index)));
        }
    }

    private void broadcast(StoreMessage.Close close) {
        for (int subtask = 0; subtask < stores.size(); subtask++) {
            GraphStore store = stores.get(subtask);
            post("clock>" + subtask, () -> store.accept(close));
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
            post(reader + ">" + subtask, () -> stores.get(subtask).accept(message));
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

        @Override
        public void changes(long snapshot, int table, Batch changes) {
            assertThat(snapshot).isGreaterThanOrEqualTo(earliest);
            earliest = snapshot;
            rowsEmitted += changes.size();
            addAll(emitted.computeIfAbsent(snapshot, time -> new HashMap<>()), changes);
        }

        @Override
        public void setAside(Overdue change) {
            setAside.add(change);
        }

        @Override
        public void endTable(int table) {}

        @Override
        public void closeThrough(long snapshot) {
            earliest = snapshot + 1;
        }
    }

    private record ShelfOfKind(Shelf shelf, boolean isOnDisk) implements Shelf {
        @Override
        public int firstShard() {
            return shelf.firstShard();
        }

        @Override
        public int shardCount() {
            return shelf.shardCount();
        }

        @Override
        public void put(int shard, String label, byte[] bytes) {
            shelf.put(shard, label, bytes);
        }

        @Override
        public byte[] get(int shard, String label) {
            return shelf.get(shard, label);
        }

        @Override
        public byte[] remove(int shard, String label) {
            return shelf.remove(shard, label);
        }

        @Override
        public Set<String> restoredLabels() {
            return shelf.restoredLabels();
        }
    }
}
