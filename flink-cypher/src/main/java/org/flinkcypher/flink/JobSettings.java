package org.flinkcypher.flink;

import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.state.column.Shards;

/** The Flink settings that the operators depend on. */
public final class JobSettings {
    private static final int DEFAULT_MAX_PARALLELISM = 128;

    /** A barrier waits for the whole initial snapshot, or a rebuild, and Flink fails a job whose checkpoint expires. */
    private static final Duration DEFAULT_CHECKPOINT_TIMEOUT = Duration.ofHours(24);

    private JobSettings() {}

    /** Whether the job takes checkpoints or starts from one. */
    public static boolean usesCheckpoints(StreamExecutionEnvironment environment) {
        return environment.getCheckpointConfig().isCheckpointingEnabled() || isRestored(environment);
    }

    static Placement apply(StreamExecutionEnvironment environment) {
        ReadableConfig given = environment.getConfiguration();
        Configuration required = new Configuration();
        required.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
        required.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
        required.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
        if (given.getOptional(CheckpointingOptions.CHECKPOINTING_TIMEOUT).isEmpty()) {
            required.set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, DEFAULT_CHECKPOINT_TIMEOUT);
        }
        if (isRestored(environment)) {
            // The stages of an earlier plan have other uids.
            required.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
        }
        environment.configure(required);
        return placement(environment);
    }

    private static Placement placement(StreamExecutionEnvironment environment) {
        int parallelism = Math.max(1, environment.getParallelism());
        int shards = environment.getMaxParallelism() > 0 ? environment.getMaxParallelism() : DEFAULT_MAX_PARALLELISM;
        if (parallelism > shards) {
            throw new IllegalArgumentException(
                    "A parallelism of " + parallelism + " needs pipeline.max-parallelism above its present " + shards);
        }
        return new Placement(new Shards(shards), parallelism);
    }

    private static boolean isRestored(StreamExecutionEnvironment environment) {
        return environment
                .getConfiguration()
                .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                .isPresent();
    }
}
