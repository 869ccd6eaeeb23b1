package org.flinkcypher.jobs.serve.ask;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.flinkcypher.jobs.serve.link.Event;
import org.jspecify.annotations.Nullable;

/** The feeds of the queries that someone follows, or has followed a moment ago and may come back to. */
final class ChangeFeeds {
    private static final Duration KEPT_WITHOUT_READER = Duration.ofMinutes(5);

    private final Map<String, ChangeFeed> byQuery = new ConcurrentHashMap<>();
    private final Consumer<String> stopFollowing;

    ChangeFeeds(Consumer<String> stopFollowing) {
        this.stopFollowing = stopFollowing;
    }

    /** Call it from the link's thread as an answer ends: the place is then right after that answer. */
    ChangeFeed.Place follow(String query) {
        return byQuery.computeIfAbsent(query, unused -> new ChangeFeed()).newest();
    }

    ChangeFeed.@Nullable Place placeOf(String query, String id) {
        ChangeFeed feed = byQuery.get(query);
        return feed == null ? null : feed.placeOf(id);
    }

    void accept(Event.OfFollowed event) {
        ChangeFeed feed = byQuery.get(event.query());
        if (feed == null) {
            return;
        } else if (event instanceof Event.Restarted) {
            end(event.query());
        } else if (feed.isUnreadFor(KEPT_WITHOUT_READER)) {
            end(event.query());
            stopFollowing.accept(event.query());
        } else {
            try {
                feed.accept(event);
            } catch (IOException cannotSpool) {
                // Its readers get a reset, where an exception would fail the job.
                end(event.query());
            }
        }
    }

    void endAll() {
        byQuery.keySet().forEach(this::end);
    }

    private void end(String query) {
        Optional.ofNullable(byQuery.remove(query)).ifPresent(ChangeFeed::end);
    }
}
