package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * How a broker deletes the records of a topic.
 *
 * @param millis after which it deletes records by their age; negative if it never does
 * @param bySize whether it also deletes them once a partition is too large
 * @param tombstoneMillis for how long compaction leaves a tombstone
 */
record Retention(long millis, boolean bySize, boolean compacted, long tombstoneMillis) {
    /** What has to be feared of a topic whose settings may not be read. */
    private static final Retention UNKNOWN =
            new Retention(-1, true, true, Duration.ofDays(1).toMillis());

    static Retention of(Admin admin, String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            Config config = Objects.requireNonNull(
                    Cluster.await(admin.describeConfigs(List.of(resource)).all())
                            .get(resource));
            String policy = value(config, TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
            boolean deletes = policy.contains(TopicConfig.CLEANUP_POLICY_DELETE);
            return new Retention(
                    deletes ? Long.parseLong(value(config, TopicConfig.RETENTION_MS_CONFIG, "-1")) : -1,
                    deletes
                            && !value(config, TopicConfig.RETENTION_BYTES_CONFIG, "-1")
                                    .equals("-1"),
                    policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                    Long.parseLong(value(
                            config, TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(UNKNOWN.tombstoneMillis))));
        } catch (AuthorizationException refused) {
            return UNKNOWN;
        }
    }

    /** A time after which nothing has been deleted, as far as the settings tell, given that something has. */
    long deletedThrough(long now) {
        return millis < 0 || bySize ? now : now - millis;
    }

    /** Whether the broker may by itself have deleted records that were written after a time. */
    boolean mayHaveDeletedAfter(long time, long now) {
        return (millis >= 0 || bySize) && deletedThrough(now) > time;
    }

    private static String value(Config config, String name, String usual) {
        return config.get(name) == null
                ? usual
                : Objects.requireNonNullElse(config.get(name).value(), usual);
    }
}
