package org.flinkcypher.jobs.serve.job;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.LiveAnswers;
import org.flinkcypher.jobs.output.history.StoredJson;
import org.flinkcypher.jobs.serve.catalog.Definition;

/**
 * The outputs that have had their query's whole answer, and now get its changes. They are part of each checkpoint, as the rows
 * are that wait to be committed, so a restore neither repeats nor skips a first answer.
 */
final class TopicFeeds {
    /** The last message of an output. */
    static final ResultMessage END = new ResultMessage.Complete(Snapshots.NEVER);

    private final LiveAnswers answers;

    /** By query, each output with its name in the job's stream. */
    private final Table<String, TopicFeed, String> begun = HashBasedTable.create();

    private final Map<String, String> failures = new HashMap<>();

    private record Saved(List<TopicFeed> feeds) {}

    TopicFeeds(LiveAnswers answers, byte[] metadata) throws IOException {
        this.answers = answers;
        if (metadata.length > 0) {
            StoredJson.read(metadata, Saved.class, "The checkpoint")
                    .feeds()
                    .forEach(feed -> begun.put(feed.query(), feed, feed.json()));
        }
    }

    /** Ends the outputs that none of these queries has. */
    void keepOnly(Collection<Definition> queries) {
        for (TopicFeed feed : List.copyOf(begun.columnKeySet())) {
            if (queries.stream().noneMatch(feed::isOf)) {
                String name = Objects.requireNonNull(begun.remove(feed.query(), feed));
                answers.emit(name, END);
                failures.remove(name);
            }
        }
    }

    /** Gives the whole answer to those of the query's outputs that have not had it. */
    void begin(Definition query, List<String> columns, long time) {
        for (Definition.Topic topic : query.topics()) {
            TopicFeed feed = new TopicFeed(query.name(), columns, topic.choice(), topic.revision());
            if (!begun.contains(query.name(), feed)) {
                String name = feed.json();
                begun.put(query.name(), feed, name);
                answers.scan(query.name(), rows -> answers.emit(name, new ResultMessage.Rows(time, rows)));
                answers.emit(name, new ResultMessage.Complete(time));
            }
        }
    }

    void accept(String query, ResultMessage message) {
        begun.row(query).values().forEach(name -> answers.emit(name, message));
    }

    void noteFailure(String output, String reason) {
        failures.put(output, reason);
    }

    /** By topic. */
    Map<String, String> failuresOf(String query) {
        Map<String, String> found = new HashMap<>();
        begun.row(query)
                .forEach((feed, name) -> Optional.ofNullable(failures.get(name))
                        .ifPresent(reason -> found.put(feed.choice().place(), reason)));
        return found;
    }

    byte[] checkpoint() throws IOException {
        return StoredJson.write(new Saved(List.copyOf(begun.columnKeySet())));
    }
}
