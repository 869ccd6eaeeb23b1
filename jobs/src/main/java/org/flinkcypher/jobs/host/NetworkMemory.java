package org.flinkcypher.jobs.host;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.jobgraph.DistributionPattern;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;

/** Sizes the network buffers of a single TaskManager for one job. Flink allocates and clears them all at its start. */
final class NetworkMemory {
    private static final int BUFFERS_A_CHANNEL = 4;
    private static final int SPARE_BUFFERS = 8;
    private static final int LEAST_BUFFERS = 256;
    private static final long LARGEST_BUFFER = 32 << 10;
    private static final long SMALLEST_BUFFER = 4 << 10;
    private static final long BUDGET = 256 << 20;

    private NetworkMemory() {}

    /** Makes the buffers smaller where they are many, since direct memory is limited to the size of the heap. */
    static Configuration settingsFor(JobGraph job) {
        long buffers = LEAST_BUFFERS;
        for (JobVertex vertex : job.getVertices()) {
            for (JobEdge edge : vertex.getInputs()) {
                long senders = edge.getSource().getProducer().getParallelism();
                long receivers = vertex.getParallelism();
                long channels = edge.getDistributionPattern() == DistributionPattern.POINTWISE
                        ? Math.max(senders, receivers)
                        : senders * receivers;
                buffers += channels * BUFFERS_A_CHANNEL + (senders + receivers) * SPARE_BUFFERS;
            }
        }
        long budget = Math.min(BUDGET, Runtime.getRuntime().maxMemory() / 4);
        long size = Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, Long.highestOneBit(budget / buffers)));
        return new Configuration()
                .set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, new MemorySize(size))
                .set(TaskManagerOptions.NETWORK_MEMORY_MIN, new MemorySize(buffers * size))
                .set(TaskManagerOptions.NETWORK_MEMORY_MAX, new MemorySize(buffers * size));
    }
}
