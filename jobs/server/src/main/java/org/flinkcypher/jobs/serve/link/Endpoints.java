package org.flinkcypher.jobs.serve.link;

import java.io.Closeable;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets the parts of a server and its job that share a JVM find each other, since Flink serializes what goes into a job. */
public final class Endpoints {
    private static final Map<UUID, Peer> SERVERS = new ConcurrentHashMap<>();
    private static final Map<UUID, Job> JOBS = new ConcurrentHashMap<>();

    /** A job as its server sees it. Any thread may call it. */
    public interface Job {
        /** Makes this the one server that is heard and told, or with null, none. */
        void attach(@Nullable Peer server);

        /** @param output as the job's stream names it */
        void topicHasFailed(String output, String reason);
    }

    private Endpoints() {}

    /** For an embedded job, which attaches this server whenever it starts. */
    public static Closeable offer(UUID id, Peer server) {
        SERVERS.put(id, server);
        return () -> SERVERS.remove(id);
    }

    public static void started(UUID id, Job job) {
        JOBS.put(id, job);
        Optional.ofNullable(SERVERS.get(id)).ifPresent(job::attach);
    }

    public static void stopped(UUID id, Job job) {
        JOBS.remove(id, job);
    }

    public static Optional<Job> job(UUID id) {
        return Optional.ofNullable(JOBS.get(id));
    }
}
