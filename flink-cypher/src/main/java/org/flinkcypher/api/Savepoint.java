package org.flinkcypher.api;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.DefaultOperatorStateBackend;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.flinkcypher.cluster.FlinkVersions;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.flink.OperatorList;

/** A savepoint or a retained checkpoint, read before a job starts from it. */
public final class Savepoint {
    /** The list in which Flink keeps the splits of a source's readers. */
    public static final String SPLITS = "SourceReaderState";

    private static final ClassLoader CLASSES = Savepoint.class.getClassLoader();

    private final CheckpointMetadata metadata;

    /** The backends of keyed state, whose checkpoints have formats of their own. */
    public enum Backend {
        HEAP,
        ROCKSDB
    }

    /** An operator that has a uid and left state. Flink 1.20 saves no uids, so there only the library's own are known. */
    public record Operator(String uid, int maxParallelism) {}

    private Savepoint(CheckpointMetadata metadata) {
        this.metadata = metadata;
    }

    /** @param path of its folder, or of the file {@code _metadata} in it */
    public static Savepoint at(String path) throws IOException {
        CompletedCheckpointStorageLocation location = AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
        try (DataInputStream in = new DataInputStream(
                new BufferedInputStream(location.getMetadataHandle().openInputStream()))) {
            return new Savepoint(Checkpoints.loadCheckpointMetadata(in, CLASSES, location.getExternalPointer()));
        }
    }

    /** Ids ascend from a job to the one that resumes it. */
    public long checkpointId() {
        return metadata.getCheckpointId();
    }

    /** The only backend that can read the keyed state. Empty for a canonical savepoint, which any can. */
    public Optional<Backend> backend() {
        return metadata.getOperatorStates().stream()
                .flatMap(operator -> operator.getStates().stream())
                .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                .filter(handle -> !(handle instanceof SavepointKeyedStateHandle))
                .map(handle -> handle instanceof IncrementalKeyedStateHandle ? Backend.ROCKSDB : Backend.HEAP)
                .findAny();
    }

    public List<Operator> operators() {
        Map<OperatorID, String> listed = new HashMap<>();
        ownUids().forEach(uid -> listed.put(FlinkVersions.operatorId(uid), uid));
        return withState()
                .flatMap(operator -> Optional.ofNullable(listed.get(operator.getOperatorID()))
                        .or(() -> FlinkVersions.uid(operator))
                        .map(uid -> new Operator(uid, operator.getMaxParallelism()))
                        .stream())
                .toList();
    }

    boolean hasStateOf(String uid) {
        return withState().map(OperatorState::getOperatorID).anyMatch(FlinkVersions.operatorId(uid)::equals);
    }

    private Stream<OperatorState> withState() {
        return metadata.getOperatorStates().stream()
                .filter(operator -> operator.getCoordinatorState() != null
                        || operator.getStates().stream().anyMatch(OperatorSubtaskState::hasState));
    }

    private Stream<String> ownUids() {
        return metadata.getOperatorStates().stream()
                .filter(operator -> FlinkVersions.uid(operator).isEmpty())
                .flatMap(operator ->
                        listState(operator, OperatorList.STATE).stream().limit(1))
                .flatMap(list -> OperatorList.decode(list).uids().stream());
    }

    /** The items of all subtasks in a list of byte arrays in an operator's state. None if there is no such list. */
    public List<byte[]> listState(String uid, String name) {
        return metadata.getOperatorStates().stream()
                .filter(operator -> operator.getOperatorID().equals(FlinkVersions.operatorId(uid)))
                .flatMap(operator -> listState(operator, name).stream())
                .toList();
    }

    private static List<byte[]> listState(OperatorState operator, String name) {
        List<OperatorStateHandle> handles = operator.getStates().stream()
                .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                .filter(handle -> handle.getStateNameToPartitionOffsets().containsKey(name))
                .toList();
        if (handles.isEmpty()) {
            return List.of();
        }
        ListStateDescriptor<byte[]> list = new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE);
        OperatorStateHandle.Mode mode = Objects.requireNonNull(
                        handles.get(0).getStateNameToPartitionOffsets().get(name))
                .getDistributionMode();
        try (CloseableRegistry streams = new CloseableRegistry();
                DefaultOperatorStateBackend backend = new DefaultOperatorStateBackendBuilder(
                                CLASSES, new ExecutionConfig(), false, handles, streams)
                        .build()) {
            return ImmutableList.copyOf((mode == OperatorStateHandle.Mode.UNION
                            ? backend.getUnionListState(list)
                            : backend.getListState(list))
                    .get());
        } catch (Exception failed) {
            throw new RestoreException("The savepoint's state '" + name + "' cannot be read: "
                    + Throwables.getRootCause(failed).getMessage());
        }
    }
}
