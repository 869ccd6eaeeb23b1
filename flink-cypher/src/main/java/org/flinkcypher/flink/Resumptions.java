package org.flinkcypher.flink;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.Resumption;

/** The side outputs on which the result operator says where it resumes. */
public final class Resumptions {
    private Resumptions() {}

    static OutputTag<Resumption> tag(String query) {
        return new OutputTag<>("resumption of " + query, Types.POJO(Resumption.class));
    }

    /** @param result the query's stream as it leaves the result operator, of which it is a side output too */
    public static DataStream<Resumption> of(DataStream<ResultMessage> result, String query) {
        return Transformations.sideOutput(
                result.getExecutionEnvironment(),
                result.getTransformation().getInputs().get(0),
                tag(query));
    }
}
