package org.flinkcypher.jobs.host.embedded;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;

/** The tasks of a job that end by themselves: finite sources, and the followers that no other source feeds. */
record FiniteTasks(Set<JobVertexID> sources, Set<JobVertexID> followers) {
    static FiniteTasks of(StreamGraph graph, JobGraph job) {
        Set<String> uids = graph.getStreamNodes().stream()
                .filter(node -> node.getOperatorFactory() instanceof SourceOperatorFactory<?> source
                        && source.getBoundedness() == Boundedness.BOUNDED)
                .map(StreamNode::getTransformationUID)
                .collect(Collectors.toSet());
        FiniteTasks finite = new FiniteTasks(new HashSet<>(), new HashSet<>());
        for (JobVertex vertex : job.getVerticesSortedTopologicallyFromSources()) {
            if (vertex.isInputVertex()) {
                if (vertex.getOperatorIDs().stream().anyMatch(ids -> uids.contains(ids.getUserDefinedOperatorUid()))) {
                    finite.sources.add(vertex.getID());
                }
            } else if (vertex.getInputs().stream()
                    .map(edge -> edge.getSource().getProducer().getID())
                    .allMatch(input -> finite.sources.contains(input) || finite.followers.contains(input))) {
                finite.followers.add(vertex.getID());
            }
        }
        return finite;
    }

    /**
     * Whether a task has no more input to come, and has not closed yet.
     *
     * @param reading how many subtasks of the sources have not reached their end
     */
    boolean anyIsEnding(AccessExecutionGraph graph, long reading) {
        return running(graph, sources) > reading || (reading == 0 && running(graph, followers) > 0);
    }

    private static long running(AccessExecutionGraph graph, Set<JobVertexID> vertices) {
        return vertices.stream()
                .flatMap(vertex -> Arrays.stream(graph.getJobVertex(vertex).getTaskVertices()))
                .filter(task -> task.getExecutionState() == ExecutionState.RUNNING)
                .count();
    }
}
