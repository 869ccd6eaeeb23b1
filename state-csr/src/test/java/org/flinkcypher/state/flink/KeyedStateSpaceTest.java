package org.flinkcypher.state.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.RunnableFuture;
import java.util.function.LongFunction;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.LocalRecoveryConfig;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.UncompressedStreamCompressionDecorator;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackendBuilder;
import org.apache.flink.runtime.state.heap.HeapPriorityQueueSetFactory;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.runtime.state.metrics.LatencyTrackingStateConfig;
import org.apache.flink.runtime.state.metrics.SizeTrackingStateConfig;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackendBuilder;
import org.apache.flink.state.rocksdb.RocksDBPriorityQueueConfig;
import org.apache.flink.state.rocksdb.RocksDBResourceContainer;
import org.flinkcypher.state.CsrModel;
import org.flinkcypher.state.TableModel;
import org.flinkcypher.state.TestValues;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.csr.Csr;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDB;

class KeyedStateSpaceTest {
    private static final Shards SHARDS = new Shards(12);

    @TempDir
    Path folder;

    @Test
    void shardsAreFlinksKeyGroups() {
        for (int count : new int[] {1, 12, 128, 720}) {
            Shards shards = new Shards(count);
            ShardKeys keys = new ShardKeys(count);
            for (int shard = 0; shard < count; shard++) {
                assertThat(shards.of(shards.keyIn(shard))).isEqualTo(shard);
                assertThat(KeyGroupRangeAssignment.assignToKeyGroup(keys.keyOf(shard), count))
                        .isEqualTo(shard);
                int parallelism = Math.min(count, 7);
                assertThat(shards.subtask(shards.keyIn(shard), parallelism))
                        .isEqualTo(KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                keys.keyOf(shard), count, parallelism));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"false,1", "false,2", "false,3", "false,4", "true,5", "true,6", "true,7"})
    void restoresAndRescales(boolean rocksDb, int seed) throws Exception {
        Random random = new Random(seed * 7919L);
        CsrModel csrModel = new CsrModel(random);
        TableModel tableModel = new TableModel(random);
        CacheBudget budget = new CacheBudget(1 << 18);
        List<KeyedStateHandle> checkpoint = List.of();
        for (int parallelism : new int[] {2, 3, 1, 2}) {
            List<AbstractKeyedStateBackend<Integer>> backends = new ArrayList<>();
            List<KeyedStateSpace> spaces = new ArrayList<>();
            for (int subtask = 0; subtask < parallelism; subtask++) {
                KeyGroupRange range = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        SHARDS.count(), parallelism, subtask);
                List<KeyedStateHandle> handles = checkpoint.stream()
                        .map(handle -> handle.getIntersection(range))
                        .filter(Objects::nonNull)
                        .toList();
                backends.add(rocksDb ? rocksDb(range, handles) : heap(range, handles));
                spaces.add(new KeyedStateSpace(backends.get(subtask), "test", TestValues.CODEC, budget));
            }
            LongFunction<KeyedStateSpace> spaceOfKey = key -> spaces.get(SHARDS.subtask(key, parallelism));
            LongFunction<Csr> csrOfKey = key -> spaceOfKey.apply(key).csr("csr", csrModel.width);
            for (int step = 0; step < 6; step++) {
                csrModel.change(csrOfKey);
                csrModel.checkSeeks(csrOfKey);
                tableModel.change(key -> tableModel.open(spaceOfKey.apply(key)), () -> {});
                if (step % 2 == 0) {
                    spaces.forEach(KeyedStateSpace::flush);
                }
            }
            csrModel.checkAll(spaces.stream()
                    .map(space -> space.csr("csr", csrModel.width))
                    .toList());
            tableModel.checkAll(spaces.stream().map(tableModel::open).toList());
            checkpoint = checkpointWhileChanging(backends, spaces, csrModel.width);
            for (int subtask = 0; subtask < parallelism; subtask++) {
                spaces.get(subtask).close();
                backends.get(subtask).close();
                backends.get(subtask).dispose();
            }
            assertThat(budget.used()).isZero();
        }
    }

    /** Flink writes a checkpoint from another thread, so what happens after the barrier must not reach it. */
    private static List<KeyedStateHandle> checkpointWhileChanging(
            List<AbstractKeyedStateBackend<Integer>> backends, List<KeyedStateSpace> spaces, int width)
            throws Exception {
        List<KeyedStateHandle> handles = new ArrayList<>();
        for (int subtask = 0; subtask < backends.size(); subtask++) {
            KeyedStateSpace space = spaces.get(subtask);
            space.flush();
            RunnableFuture<SnapshotResult<KeyedStateHandle>> snapshot = backends.get(subtask)
                    .snapshot(
                            1,
                            1,
                            new MemCheckpointStreamFactory(1 << 28),
                            CheckpointOptions.forCheckpointWithDefaultLocation());
            Csr csr = space.csr("csr", width);
            List<Runnable> doubling = new ArrayList<>();
            csr.scan((keys, rows) -> doubling.add(() -> csr.add(keys, rows)));
            doubling.forEach(Runnable::run);
            space.flush();
            space.clear();
            snapshot.run();
            handles.add(snapshot.get().getJobManagerOwnedSnapshot());
        }
        return handles;
    }

    private AbstractKeyedStateBackend<Integer> heap(KeyGroupRange range, List<KeyedStateHandle> handles)
            throws IOException {
        return new HeapKeyedStateBackendBuilder<>(
                        null,
                        IntSerializer.INSTANCE,
                        getClass().getClassLoader(),
                        SHARDS.count(),
                        range,
                        new ExecutionConfig(),
                        TtlTimeProvider.DEFAULT,
                        LatencyTrackingStateConfig.disabled(),
                        SizeTrackingStateConfig.disabled(),
                        handles,
                        UncompressedStreamCompressionDecorator.INSTANCE,
                        LocalRecoveryConfig.BACKUP_AND_RECOVERY_DISABLED,
                        new HeapPriorityQueueSetFactory(range, SHARDS.count(), 16),
                        true,
                        new CloseableRegistry())
                .build();
    }

    private AbstractKeyedStateBackend<Integer> rocksDb(KeyGroupRange range, List<KeyedStateHandle> handles)
            throws IOException {
        RocksDB.loadLibrary();
        RocksDBResourceContainer options = new RocksDBResourceContainer();
        return new RocksDBKeyedStateBackendBuilder<>(
                        "test",
                        getClass().getClassLoader(),
                        Files.createTempDirectory(folder, "rocksdb").toFile(),
                        options,
                        state -> options.getColumnOptions(),
                        null,
                        IntSerializer.INSTANCE,
                        SHARDS.count(),
                        range,
                        new ExecutionConfig(),
                        LocalRecoveryConfig.BACKUP_AND_RECOVERY_DISABLED,
                        RocksDBPriorityQueueConfig.buildWithPriorityQueueType(
                                EmbeddedRocksDBStateBackend.PriorityQueueStateType.HEAP),
                        TtlTimeProvider.DEFAULT,
                        LatencyTrackingStateConfig.disabled(),
                        SizeTrackingStateConfig.disabled(),
                        new UnregisteredMetricsGroup(),
                        (name, value) -> {},
                        handles,
                        UncompressedStreamCompressionDecorator.INSTANCE,
                        new CloseableRegistry())
                .build();
    }
}
