package org.flinkcypher.api;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.flink.OperatorList;

/**
 * Lets an edited query restore while Flink still checks the state of the caller's operators.
 *
 * <p>Another plan has other operators, and Flink refuses a savepoint with state that no operator claims. So each
 * checkpoint lists the operators that the library added, and each of them that the new job lacks gets a stand-in with its
 * uid, which drops the state.
 */
final class OwnOperators {
    private static final OutputTag<Void> NOTHING = new OutputTag<>("nothing", Types.VOID);

    /** After the job's name, the uids that depend on the query in a savepoint of format 1, which has no list. */
    private static final String UNLISTED = "-(stage-\\d+-\\w+|no-input|rows-.+|router-.+)";

    private OwnOperators() {}

    /** Whatever operators {@code build} adds to the environment are the library's. */
    static <T> T add(StreamExecutionEnvironment environment, String name, Supplier<T> build) {
        int lastOfCaller = Transformation.getNewNodeId();
        T built = build.get();
        List<Transformation<?>> added = environment.getTransformations().stream()
                .flatMap(transformation -> transformation.getTransitivePredecessors().stream())
                .filter(transformation -> transformation.getId() > lastOfCaller)
                .distinct()
                .toList();
        List<String> uids = uids(added);
        Transformation<?> store = new OperatorList(uids).keepInStore(added);
        checkedSavepoint(environment).ifPresent(savepoint -> {
            Predicate<String> wasOwn = ownIn(savepoint, store.getUid(), name);
            DataStream<Void> nothing = Transformations.sideOutput(environment, store, NOTHING);
            for (Savepoint.Operator saved : savepoint.operators()) {
                if (wasOwn.test(saved.uid()) && !uids.contains(saved.uid())) {
                    nothing.global()
                            .transform("Drop the state of " + saved.uid(), Types.VOID, new StandIn())
                            .uid(saved.uid())
                            .setParallelism(1)
                            .setMaxParallelism(saved.maxParallelism());
                }
            }
        });
        return built;
    }

    /** Keeps in the job each stream that has state in the savepoint, though an edited query may no longer read it. */
    static void keepRestored(StreamExecutionEnvironment environment, List<? extends DataStream<?>> streams) {
        checkedSavepoint(environment).ifPresent(savepoint -> {
            for (DataStream<?> stream : streams) {
                if (uids(stream.getTransformation().getTransitivePredecessors()).stream()
                        .anyMatch(savepoint::hasStateOf)) {
                    environment.addOperator(stream.getTransformation());
                }
            }
        });
    }

    private static List<String> uids(List<Transformation<?>> transformations) {
        return transformations.stream()
                .map(Transformation::getUid)
                .filter(Objects::nonNull)
                .toList();
    }

    private static Predicate<String> ownIn(Savepoint savepoint, String store, String name) {
        List<byte[]> lists = savepoint.listState(store, OperatorList.STATE);
        return lists.isEmpty()
                ? Pattern.compile(Pattern.quote(name) + UNLISTED).asMatchPredicate()
                : OperatorList.decode(lists.get(0)).uids()::contains;
    }

    /** The savepoint that the job starts from, unless the caller lets Flink drop unclaimed state. */
    private static Optional<Savepoint> checkedSavepoint(StreamExecutionEnvironment environment) {
        ReadableConfig settings = environment.getConfiguration();
        String path = settings.get(StateRecoveryOptions.SAVEPOINT_PATH);
        if (path == null || settings.get(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Savepoint.at(path));
        } catch (IOException outOfReach) {
            // The cluster may reach what this process cannot, and reports a savepoint that is missing.
            return Optional.empty();
        }
    }

    private static final class StandIn extends AbstractStreamOperator<Void>
            implements OneInputStreamOperator<Void, Void> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(StreamRecord<Void> never) {}

        /** Flink would otherwise carry the restored state into every later checkpoint. */
        @Override
        public OperatorSnapshotFutures snapshotState(
                long checkpointId, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams) {
            return new OperatorSnapshotFutures();
        }
    }
}
