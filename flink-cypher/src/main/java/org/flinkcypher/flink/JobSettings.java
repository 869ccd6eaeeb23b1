package org.flinkcypher.flink;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.cluster.ProgramConfig;
import org.flinkcypher.state.column.Shards;

/** The Flink settings that the operators depend on. */
public final class JobSettings {
    private static final int DEFAULT_MAX_PARALLELISM = 128;

    /** A barrier waits for the snapshot under way, however large, and Flink fails a job whose checkpoint expires. */
    private static final Duration DEFAULT_CHECKPOINT_TIMEOUT = Duration.ofHours(24);

    /**
     * Our values are pages of many rows. Without a filter, each read would unpack a page from every file of level 0. The keys
     * are spelt out because RocksDB need not be on the class path.
     */
    private static final Map<String, String> ROCKSDB_DEFAULTS = Map.of(
            "state.backend.rocksdb.use-bloom-filter", "true",
            "state.backend.rocksdb.compression.per.level", "LZ4_COMPRESSION");

    private JobSettings() {}

    /** Whether the job takes checkpoints or starts from one. */
    public static boolean usesCheckpoints(StreamExecutionEnvironment environment) {
        return environment.getCheckpointConfig().isCheckpointingEnabled() || isRestored(environment);
    }

    /** Returns the shards of the keyed state. */
    static Shards apply(StreamExecutionEnvironment environment) {
        ReadableConfig given = environment.getConfiguration();
        Configuration changes = new Configuration();
        require(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING, given, changes);
        require(CheckpointingOptions.ENABLE_UNALIGNED, false, given, changes);
        require(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE, given, changes);
        ProgramConfig program = new ProgramConfig(given);
        program.checkMaySet(changes.toMap());
        if (given.getOptional(CheckpointingOptions.CHECKPOINTING_TIMEOUT).isEmpty()
                && program.maySet(CheckpointingOptions.CHECKPOINTING_TIMEOUT.key())) {
            changes.set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, DEFAULT_CHECKPOINT_TIMEOUT);
        }
        Maps.filterKeys(ROCKSDB_DEFAULTS, key -> !given.toMap().containsKey(key) && program.maySet(key))
                .forEach(changes::setString);
        environment.configure(changes);
        return shards(environment);
    }

    private static <T> void require(ConfigOption<T> option, T value, ReadableConfig given, Configuration changes) {
        if (!given.get(option).equals(value)) {
            changes.set(option, value);
        }
    }

    private static Shards shards(StreamExecutionEnvironment environment) {
        int parallelism = Math.max(1, environment.getParallelism());
        int shards = environment.getMaxParallelism() > 0 ? environment.getMaxParallelism() : DEFAULT_MAX_PARALLELISM;
        if (parallelism > shards) {
            throw new IllegalArgumentException(
                    "A parallelism of " + parallelism + " needs pipeline.max-parallelism above its present " + shards);
        }
        return new Shards(shards);
    }

    private static boolean isRestored(StreamExecutionEnvironment environment) {
        return environment
                .getConfiguration()
                .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                .isPresent();
    }
}
