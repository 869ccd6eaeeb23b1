package org.flinkcypher.jobs.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.BatchShuffleMode;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.table.api.ValidationException;

/** Checks the Flink settings that the engine depends on. A connector cannot set them: the planner drops what it sets. */
final class RequiredSettings {
    private RequiredSettings() {}

    static boolean isBatch(Configuration settings) {
        return settings.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    /** Refuses a session with the statements that would mend it. */
    static void check(Configuration settings) {
        List<String> missing = new ArrayList<>();
        if (isBatch(settings)) {
            // The workers exchange rows in a loop, so all must run at once, each with all its keys.
            require(settings, JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default, missing);
            require(settings, ExecutionOptions.BATCH_SHUFFLE_MODE, BatchShuffleMode.ALL_EXCHANGES_PIPELINED, missing);
            require(settings, ExecutionOptions.SORT_INPUTS, false, missing);
            require(settings, ExecutionOptions.USE_BATCH_STATE_BACKEND, false, missing);
            // Flink's default scheduler for a batch is not the option's default.
            if (!settings.contains(JobManagerOptions.SCHEDULER)) {
                missing.add(0, statement(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default));
            }
        } else {
            // The workers come to rest at a barrier, which no row may overtake.
            require(settings, CheckpointingOptions.ENABLE_UNALIGNED, false, missing);
            require(
                    settings,
                    CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
                    CheckpointingMode.EXACTLY_ONCE,
                    missing);
        }
        if (!missing.isEmpty()) {
            throw new ValidationException(
                    "A Cypher query needs other settings. First run:\n" + String.join("\n", missing));
        }
    }

    private static <T> void require(Configuration settings, ConfigOption<T> option, T value, List<String> missing) {
        if (!value.equals(settings.get(option))) {
            missing.add(statement(option, value));
        }
    }

    private static <T> String statement(ConfigOption<T> option, T value) {
        return "SET '" + option.key() + "' = '" + (value instanceof Enum<?> choice ? choice.name() : value) + "';";
    }
}
