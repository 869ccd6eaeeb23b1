package org.flinkcypher.jobs.host;

import java.util.Optional;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterClientJobClientAdapter;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.ClusterClientProvider;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;

/** The adapter around Flink's cluster client, for what a {@link JobClient} cannot ask. */
record RemoteCluster(Configuration settings) {
    boolean isHighlyAvailable() {
        return HighAvailabilityMode.isHighAvailabilityModeActivated(settings);
    }

    Optional<JobClient> findRunning(String name) throws Exception {
        return findRunning(new DefaultClusterClientServiceLoader().getClusterClientFactory(settings), name);
    }

    private <T> Optional<JobClient> findRunning(ClusterClientFactory<T> clusters, String name) throws Exception {
        ClusterClientProvider<T> cluster;
        try (ClusterDescriptor<T> descriptor = clusters.createClusterDescriptor(settings)) {
            cluster = descriptor.retrieve(clusters.getClusterId(settings));
        }
        try (ClusterClient<T> client = cluster.getClusterClient()) {
            return client.listJobs().get().stream()
                    .filter(job ->
                            job.getJobName().equals(name) && !job.getJobState().isGloballyTerminalState())
                    .findAny()
                    .map(job -> new ClusterClientJobClientAdapter<>(
                            cluster, job.getJobId(), RemoteCluster.class.getClassLoader()));
        }
    }
}
