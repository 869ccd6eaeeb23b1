package org.flinkcypher.flink;

import java.io.Serializable;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.flink.ShardKeys;

/** The subtasks of every keyed operator of a job. Messages name their subtask, so all must run at one parallelism. */
record Placement(Shards shards, int parallelism) implements Serializable {

    interface Address<T> extends ToIntFunction<T>, Serializable {}

    /** Keys each message so that it reaches the subtask that it names. */
    <T> KeyedStream<T, Integer> deliver(DataStream<T> messages, Address<T> address) {
        ShardKeys shardKeys = new ShardKeys(shards.count());
        int[] keys = IntStream.range(0, parallelism)
                .map(subtask -> KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                                shards.count(), parallelism, subtask)
                        .getStartKeyGroup())
                .map(shardKeys::keyOf)
                .toArray();
        KeySelector<T, Integer> selector = message -> keys[address.applyAsInt(message)];
        return messages.keyBy(selector, Types.INT);
    }
}
