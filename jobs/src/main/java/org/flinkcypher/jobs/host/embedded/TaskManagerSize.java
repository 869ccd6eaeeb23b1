package org.flinkcypher.jobs.host.embedded;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.jobgraph.DistributionPattern;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;

/** The slots and network buffers of a single TaskManager. Flink allocates and clears all buffers at its start. */
record TaskManagerSize(int slots, long buffers) {
    private static final int BUFFERS_A_CHANNEL = 4;
    private static final int SPARE_BUFFERS = 8;
    private static final int LEAST_BUFFERS = 256;
    private static final int USUAL_BUFFERS = 1024;
    private static final int USUAL_SHUFFLES = 8;
    private static final long LARGEST_BUFFER = 32 << 10;
    private static final long SMALLEST_BUFFER = 4 << 10;
    /** Direct memory is limited to the size of the heap. */
    private static final long BUDGET = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

    /** Enough for most jobs of this parallelism. */
    static TaskManagerSize usual(int parallelism) {
        long shuffle = buffersOfEdge(parallelism, parallelism, DistributionPattern.ALL_TO_ALL);
        long buffers = Math.max(USUAL_BUFFERS, LEAST_BUFFERS + USUAL_SHUFFLES * shuffle);
        return new TaskManagerSize(parallelism, Math.min(buffers, BUDGET / LARGEST_BUFFER));
    }

    static TaskManagerSize neededBy(JobGraph job) {
        int slots = 1;
        long buffers = LEAST_BUFFERS;
        for (JobVertex vertex : job.getVertices()) {
            slots = Math.max(slots, vertex.getParallelism());
            for (JobEdge edge : vertex.getInputs()) {
                buffers += buffersOfEdge(
                        edge.getSource().getProducer().getParallelism(),
                        vertex.getParallelism(),
                        edge.getDistributionPattern());
            }
        }
        return new TaskManagerSize(slots, buffers);
    }

    private static long buffersOfEdge(long senders, long receivers, DistributionPattern pattern) {
        long channels = pattern == DistributionPattern.POINTWISE ? Math.max(senders, receivers) : senders * receivers;
        return channels * BUFFERS_A_CHANNEL + (senders + receivers) * SPARE_BUFFERS;
    }

    boolean covers(TaskManagerSize other) {
        return slots >= other.slots && buffers >= other.buffers;
    }

    /** Makes the buffers smaller where they are many. Network memory that the settings name already stays. */
    Configuration addedTo(Configuration settings) {
        Configuration sized = new Configuration(settings).set(TaskManagerOptions.NUM_TASK_SLOTS, slots);
        if (settings.contains(TaskManagerOptions.NETWORK_MEMORY_MIN)
                || settings.contains(TaskManagerOptions.NETWORK_MEMORY_MAX)) {
            return sized;
        }
        long size = Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, Long.highestOneBit(BUDGET / buffers)));
        return sized.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, new MemorySize(size))
                .set(TaskManagerOptions.NETWORK_MEMORY_MIN, new MemorySize(buffers * size))
                .set(TaskManagerOptions.NETWORK_MEMORY_MAX, new MemorySize(buffers * size));
    }
}
