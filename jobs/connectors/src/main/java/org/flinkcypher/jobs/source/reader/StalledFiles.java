package org.flinkcypher.jobs.source.reader;

import java.util.List;
import org.apache.flink.metrics.Gauge;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of a followed folder that have stopped growing before their end: a metric, and a message for each. */
public final class StalledFiles implements Gauge<Integer> {
    static final String METRIC = "stalledFiles";

    private static final Logger LOG = LoggerFactory.getLogger(StalledFiles.class);

    private volatile List<String> messages = List.of();

    public List<String> messages() {
        return messages;
    }

    @Override
    public Integer getValue() {
        return messages.size();
    }

    void set(List<String> now) {
        now.stream().filter(message -> !messages.contains(message)).forEach(LOG::warn);
        messages = now;
    }
}
