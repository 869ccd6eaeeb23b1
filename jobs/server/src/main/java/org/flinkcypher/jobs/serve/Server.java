package org.flinkcypher.jobs.serve;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.jobs.kafka.AllowedTopics;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.ask.Access;
import org.flinkcypher.jobs.serve.ask.ContinuousQueries;
import org.flinkcypher.jobs.serve.ask.CurrentAnswers;
import org.flinkcypher.jobs.serve.ask.JobConnection;
import org.flinkcypher.jobs.serve.ask.OneOffQueries;
import org.flinkcypher.jobs.serve.ask.Services;
import org.flinkcypher.jobs.serve.bolt.BoltServer;
import org.flinkcypher.jobs.serve.catalog.CatalogFolder;
import org.flinkcypher.jobs.serve.http.HttpServer;
import org.flinkcypher.jobs.serve.job.AnswerService;
import org.flinkcypher.jobs.serve.job.TopicsOperator;
import org.flinkcypher.jobs.serve.link.ClusterLink;
import org.flinkcypher.jobs.serve.link.Endpoints;
import org.flinkcypher.jobs.serve.link.Relay;
import org.jspecify.annotations.Nullable;

/** Both protocols over one live graph, and the job that keeps it. */
public final class Server implements AutoCloseable {
    private final UUID id = UUID.randomUUID();
    private final LiveGraph graph;
    private final Settings settings;
    private final Services services;
    private final Closer closer = Closer.create();

    public record Listening(InetSocketAddress http, InetSocketAddress bolt, Access access) {}

    /**
     * @param topics null if it may write none
     * @param timeLimit of a one-off query
     * @param memoryLimit of a one-off query, in bytes
     */
    public record Settings(
            CatalogFolder catalog, @Nullable AllowedTopics topics, Duration timeLimit, long memoryLimit) {}

    public record Urls(String http, String bolt) {}

    /** @param onLoaded as in {@link JobConnection} */
    public Server(Graph tables, JobOptions options, Settings settings, Runnable onLoaded) throws IOException {
        this.settings = settings;
        graph = new LiveGraph(tables, options);
        JobConnection job = closer.register(new JobConnection(onLoaded));
        ContinuousQueries continuous = new ContinuousQueries(graph, settings.catalog(), job, settings.topics());
        services = new Services(
                job,
                continuous,
                new CurrentAnswers(continuous, job),
                new OneOffQueries(graph, tables.schema(), job, settings.timeLimit(), settings.memoryLimit()));
    }

    public ContinuousQueries queries() {
        return services.continuous();
    }

    public Urls listen(Listening on) throws Exception {
        boolean isSecure = on.access().tls() != null;
        BoltServer bolt = closer.register(
                bound("--bolt", on.bolt(), () -> new BoltServer(on.bolt(), on.access(), services.oneOff())));
        HttpServer http = closer.register(
                bound("--http", on.http(), () -> new HttpServer(on.http(), on.access(), services, bolt.port())));
        return new Urls(
                url(isSecure ? "https" : "http", on.http(), http.port()),
                url(isSecure ? "bolt+s" : "bolt", on.bolt(), bolt.port()));
    }

    private static <T> T bound(String option, InetSocketAddress address, Callable<T> listener) throws Exception {
        try {
            return listener.call();
        } catch (IOException taken) {
            throw new UsageException("Cannot listen on "
                    + HostAndPort.fromParts(address.getHostString(), address.getPort()) + ": "
                    + Throwables.getRootCause(taken).getMessage() + ". Choose another address with " + option + ".");
        }
    }

    private static String url(String scheme, InetSocketAddress address, int port) {
        return scheme + "://"
                + HostAndPort.fromParts(
                        address.getAddress().isAnyLocalAddress() ? "localhost" : address.getHostString(), port);
    }

    /** Adds the job's operators. An embedded job attaches to this server by itself. */
    public void addJobTo(StreamExecutionEnvironment environment, boolean isEmbedded) {
        DataStream<ResultBundle> feeds =
                graph.addTo(environment, new AnswerService.Factory(id, settings.catalog(), graph.isUnbounded()));
        if (isEmbedded) {
            closer.register(Endpoints.offer(id, services.job()));
        } else {
            feeds = Relay.after(feeds, id);
        }
        if (settings.topics() != null) {
            TopicsOperator.after(feeds, id, settings.topics());
        }
    }

    /** @param onTaken runs if another server attaches to the job */
    public void attachTo(JobClient jobOnCluster, Runnable onTaken) {
        closer.register(new ClusterLink(jobOnCluster, services.job(), onTaken));
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
