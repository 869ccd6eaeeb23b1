package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.output.history.Output;
import org.flinkcypher.jobs.output.history.OutputRecord;

/** The topics that a server may write: those of one cluster whose names fit a pattern, in which {@code *} is any text. */
public final class AllowedTopics implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,200}");

    private final OutputTopic pattern;

    /** Reads {@code kafka://SERVERS/PATTERN}. */
    public AllowedTopics(String address, Map<String, String> properties) {
        pattern = OutputTopic.at(address, properties);
    }

    /**
     * Asks the broker whether a query can begin to write to a topic.
     *
     * @throws UsageException if it cannot
     */
    public void admit(OutputChoice choice, boolean append) throws Exception {
        OutputTopic topic = named(choice.place());
        ProducerSettings producer = ProducerSettings.askFor(topic);
        if (producer.needsKeys() && choice.key().isEmpty()) {
            throw new UsageException("The topic " + topic.name + " is compacted, so its output needs a 'key'.");
        }
        try (Output output = new TopicOutput(topic, producer, TopicOutput.Use.CHANGES, Output.Writer.NONE)) {
            if (!append && output.look().contents() != OutputRecord.Contents.NOTHING) {
                throw used(topic.name);
            }
        }
    }

    public static UsageException used(String topic) {
        return new UsageException(
                "The topic " + topic + " has had other rows, and the query's would not add up to its answer."
                        + " Choose another topic, or say 'append' to write the whole answer after them.");
    }

    public boolean allows(String name) {
        String names =
                Arrays.stream(pattern.name.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
        return NAME.matcher(name).matches() && name.matches(names);
    }

    OutputTopic named(String name) {
        if (!allows(name)) {
            throw new UsageException("The server may write only to topics named " + pattern.name + ".");
        }
        return pattern.named(name);
    }
}
