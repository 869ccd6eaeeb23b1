package org.flinkcypher.jobs.kafka;

import com.google.common.base.Throwables;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * How to reach a Kafka cluster. Whatever came from the environment counts as a secret: messages show the variable's name
 * in its place.
 *
 * @param servers as they were written
 * @param properties all client properties, with the variables replaced
 * @param variables the values of those variables, by name
 */
record Cluster(String servers, Map<String, String> properties, Map<String, String> variables) implements Serializable {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final String FIRST_CONTACT_MILLIS = "10000";

    /** @throws IllegalArgumentException if a variable is not set */
    static Cluster of(String servers, Map<String, String> written, Map<String, String> environment) {
        Map<String, String> properties = new HashMap<>(written);
        properties.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers);
        Map<String, String> variables = new HashMap<>();
        properties.replaceAll((name, text) -> VARIABLE.matcher(text).replaceAll(variable -> {
            String value = environment.get(variable.group(1));
            if (value == null) {
                throw new IllegalArgumentException("The environment variable " + variable.group(1) + " is not set");
            }
            variables.put(variable.group(1), value);
            return Matcher.quoteReplacement(value);
        }));
        return new Cluster(servers, Map.copyOf(properties), Map.copyOf(variables));
    }

    /** The client properties, with these defaults for what they leave out. */
    Properties withDefaults(Map<String, String> defaults) {
        Properties all = new Properties();
        all.putAll(defaults);
        all.putAll(properties);
        return all;
    }

    /** Asks about a topic before a job starts, when someone is waiting and a wrong address should show soon. */
    <T> T ask(String topic, Function<Admin, T> question) {
        String patience = properties.getOrDefault(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, FIRST_CONTACT_MILLIS);
        Properties settings = withDefaults(Map.of(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, patience));
        settings.putIfAbsent(
                CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
                settings.get(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG));
        try (Admin admin = Admin.create(settings)) {
            return question.apply(admin);
        } catch (KafkaException failed) {
            throw failure(topic, failed);
        }
    }

    static TopicDescription describe(Admin admin, String topic) {
        return Objects.requireNonNull(
                await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
    }

    /** Waits for an answer, and throws the client's own exception if there is none. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof KafkaException cause ? cause : new KafkaException(failed);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        }
    }

    /** Says in a user's terms what went wrong. The cause is left behind, since its message may quote a secret. */
    TopicException failure(String topic, KafkaException failed) {
        return new TopicException("Topic " + topic + " at " + servers + ": " + reason(failed));
    }

    private String reason(KafkaException failed) {
        Throwable cause = Throwables.getRootCause(failed);
        if (Throwables.getCausalChain(failed).stream().anyMatch(TimeoutException.class::isInstance)) {
            return "No broker answered in time. Check the address, and that security.protocol is the one it expects";
        }
        if (cause instanceof UnknownTopicOrPartitionException) {
            return "The topic does not exist";
        }
        if (cause instanceof OffsetOutOfRangeException missing) {
            return "The broker no longer has the next record of " + missing.offsetOutOfRangePartitions()
                    + ". To go on without the lost records, give the topic 'partial: true'";
        }
        // The JAAS parser quotes single words of its input, which no search for a whole secret would find.
        if (List.of(cause.getStackTrace()).stream()
                .anyMatch(frame -> frame.getClassName().startsWith("org.apache.kafka.common.security.Jaas"))) {
            return "The property sasl.jaas.config is missing or is not one valid JAAS entry";
        }
        String message = cause instanceof KafkaException ? String.valueOf(cause.getMessage()) : cause.toString();
        for (Map.Entry<String, String> variable : longestFirst()) {
            message = message.replace(variable.getValue().strip(), "${" + variable.getKey() + "}");
        }
        return message;
    }

    private List<Map.Entry<String, String>> longestFirst() {
        return variables.entrySet().stream()
                .filter(variable -> !variable.getValue().isBlank())
                .sorted(Comparator.comparingInt(variable -> -variable.getValue().length()))
                .toList();
    }

    @Override
    public String toString() {
        return servers;
    }
}
