package org.flinkcypher.flink;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.StateInitializationContext;

/** A small record that each subtask writes at a checkpoint, and that all subtasks read on a restore. */
final class MetadataState {
    private final ListState<byte[]> state;

    MetadataState(StateInitializationContext context, String name) throws Exception {
        state = context.getOperatorStateStore()
                .getUnionListState(
                        new ListStateDescriptor<>(name, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    }

    /** Empty for a fresh start. */
    List<byte[]> restored() throws Exception {
        return ImmutableList.copyOf(state.get());
    }

    void write(byte[] metadata) throws Exception {
        state.update(List.of(metadata));
    }
}
