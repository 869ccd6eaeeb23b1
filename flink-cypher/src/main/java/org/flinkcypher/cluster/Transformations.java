package org.flinkcypher.cluster;

import java.util.Optional;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.util.OutputTag;

/** Looks into the steps of a job that is being built, and joins streams to them. */
public final class Transformations {
    private Transformations() {}

    /** Whether all sources of a stream end. */
    public static boolean isBounded(DataStream<?> stream) {
        return stream.getTransformation().getTransitivePredecessors().stream()
                .noneMatch(step -> step instanceof WithBoundedness source
                        && source.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED);
    }

    /** An input format, as for JDBC or {@code VALUES}, always ends, which only Flink's batch planner says. */
    public static void markInputFormatsBounded(DataStream<?> rows) {
        for (Transformation<?> step : rows.getTransformation().getTransitivePredecessors()) {
            if (step instanceof LegacySourceTransformation<?> source
                    && source.getOperatorFactory() instanceof InputFormatOperatorFactory) {
                source.setBoundedness(Boundedness.BOUNDED);
            }
        }
    }

    /** Whether a step runs as an operator, unlike a union or a partitioning. */
    public static boolean isOperator(Transformation<?> step) {
        return step instanceof PhysicalTransformation;
    }

    /** The operator of a step with one input, unless a factory makes it later. */
    public static Optional<StreamOperator<?>> operatorOf(Transformation<?> step) {
        return step instanceof OneInputTransformation<?, ?> oneInput
                        && oneInput.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory
                ? Optional.of(factory.getOperator())
                : Optional.empty();
    }

    public static <T> DataStream<T> sideOutput(
            StreamExecutionEnvironment environment, Transformation<?> step, OutputTag<T> tag) {
        return new DataStream<>(environment, new SideOutputTransformation<>(step, tag));
    }
}
