package org.flinkcypher.api;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Environments that start a cluster of their own on loopback. */
final class LocalJobs {
    private LocalJobs() {}

    static StreamExecutionEnvironment environment(int parallelism) {
        Configuration configuration = new Configuration();
        for (String key : new String[] {"rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"}) {
            configuration.setString(key, "127.0.0.1");
        }
        return StreamExecutionEnvironment.createLocalEnvironment(parallelism, configuration);
    }
}
