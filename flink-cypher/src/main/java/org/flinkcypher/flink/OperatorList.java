package org.flinkcypher.flink;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.store.MetadataCodec;

/** The uids of all operators that were added for a set of queries. The graph store puts them into each checkpoint. */
public record OperatorList(List<String> uids) implements Serializable {
    /** The name of the store's list state, which has one item for each subtask. */
    public static final String STATE = "operators";

    static final OperatorList EMPTY = new OperatorList(List.of());

    public static OperatorList decode(byte[] metadata) {
        return new OperatorList(
                MetadataCodec.decode(metadata, in -> MetadataCodec.readList(MetadataCodec::readText, in)));
    }

    /** Hands the list to the graph store, which must be among the transformations, and returns that. */
    public Transformation<?> keepInStore(Collection<Transformation<?>> transformations) {
        for (Transformation<?> transformation : transformations) {
            if (Transformations.operatorOf(transformation).orElse(null) instanceof WorkerOperator store) {
                store.keep(this);
                return transformation;
            }
        }
        throw new IllegalStateException("The job has no graph store");
    }

    void writeTo(StateInitializationContext context) throws Exception {
        new MetadataState(context, STATE)
                .write(MetadataCodec.encode(
                        uids, (all, out) -> MetadataCodec.writeList(all, MetadataCodec::writeText, out)));
    }
}
