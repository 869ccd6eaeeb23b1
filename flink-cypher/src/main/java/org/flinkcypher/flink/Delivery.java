package org.flinkcypher.flink;

import com.google.common.math.IntMath;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.flink.ShardKeys;
import org.jspecify.annotations.Nullable;

/**
 * Gets messages to the very subtask that they name. Only the scheduler knows how many subtasks an operator has, so a sender
 * counts its channels, and each message says what it has counted.
 */
final class Delivery {
    private Delivery() {}

    interface Address<T> extends ToIntFunction<T>, Serializable {}

    static <T> KeyedStream<T, Integer> keyed(
            DataStream<T> messages, Shards shards, Address<T> subtask, Address<T> receivers) {
        ShardKeys keys = new ShardKeys(shards.count());
        int count = shards.count();

        KeySelector<T, Integer> selector =
                message -> keys.keyOf(firstKeyGroup(subtask.applyAsInt(message), receivers.applyAsInt(message), count));
        return messages.keyBy(selector, Types.INT);
    }

    static int firstKeyGroup(int subtask, int subtasks, int keyGroups) {
        return IntMath.divide(subtask * keyGroups, subtasks, RoundingMode.CEILING);
    }

    /** The parallelism of the operator that reads a side output or, for null, the main output. */
    static int receivers(AbstractStreamOperator<?> sender, @Nullable OutputTag<?> tag) {
        StreamTask<?, ?> task = sender.getContainingTask();
        List<NonChainedOutput> outputs =
                task.getConfiguration().getVertexNonChainedOutputs(sender.getUserCodeClassloader());
        for (int index = 0; index < outputs.size(); index++) {
            NonChainedOutput output = outputs.get(index);
            if (output.getSourceNodeId() == sender.getOperatorConfig().getVertexID()
                    && Objects.equals(output.getOutputTag(), tag)) {
                return task.getEnvironment().getWriter(index).getNumberOfSubpartitions();
            }
        }
        throw new IllegalStateException("Nothing reads the output " + tag + " across the network");
    }

    /** Keeps the subtasks of these operators that have one index in one slot, and so in one JVM. */
    static void coLocate(String group, List<? extends DataStream<?>> operators) {
        operators.forEach(operator -> operator.getTransformation().setCoLocationGroupKey(group));
    }
}
