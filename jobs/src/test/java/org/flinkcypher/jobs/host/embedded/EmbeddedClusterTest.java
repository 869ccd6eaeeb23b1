package org.flinkcypher.jobs.host.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedClusterTest {
    private static final int FORBIDDEN = 403;

    private final Set<String> metrics = ConcurrentHashMap.newKeySet();

    @TempDir
    Path scratch;

    private EmbeddedCluster cluster;

    private void start(boolean dashboard) throws Exception {
        Configuration given = Configuration.fromMap(
                Map.of("parallelism.default", "1", "rest.bind-port", "0", "metrics.reporters", "other"));
        cluster = new EmbeddedCluster(given, scratch, (name, metric) -> metrics.add(name), dashboard);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void withoutTheDashboardNothingIsServed() throws Exception {
        start(false);
        assertThat(status("GET", "/overview")).isEqualTo(FORBIDDEN);
        assertThat(status("POST", "/jobs")).isEqualTo(FORBIDDEN);
    }

    @Test
    void theDashboardTakesNoJobs() throws Exception {
        start(true);
        assertThat(status("GET", "/overview")).isEqualTo(200);
        assertThat(status("POST", "/jobs/" + new JobID() + "/unknown")).isEqualTo(404);
        for (String path : List.of("/jobs", "/v1/jobs", "/jars/upload")) {
            assertThat(status("POST", path)).as(path).isEqualTo(FORBIDDEN);
        }
    }

    @Test
    void aLargerJobThanUsualKeepsTheDashboardsAddressAndReportsItsMetrics() throws Exception {
        start(true);
        URI told = cluster.restAddress();
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment().setParallelism(3);
        environment.fromSequence(1, 10).rebalance().sinkTo(new DiscardingSink<>());

        cluster.submit(environment, "large", List.of()).getJobExecutionResult().get();

        assertThat(cluster.restAddress()).isEqualTo(told);
        assertThat(status("POST", "/jobs")).isEqualTo(FORBIDDEN);
        assertThat(metrics).contains("numRecordsIn");
    }

    private int status(String method, String path) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) cluster.restAddress().resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        try {
            call.setRequestMethod(method);
            return call.getResponseCode();
        } finally {
            call.disconnect();
        }
    }
}
