package org.flinkcypher.jobs.serve.ask;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.InputStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.jobs.serve.link.Event;
import org.jspecify.annotations.Nullable;

/** The recent events of one query, as JSON. Each reader has its own place in them, so the job waits for none. */
public final class ChangeFeed {
    private static final long MOST_BYTES_KEPT = 16 << 20;
    private static final int MOST_EVENTS_KEPT = 4096;

    /** Tells this feed's ids from those of any other, such as the same query's before a restart. */
    private final String epoch = Long.toString(new SecureRandom().nextLong() >>> 1, Character.MAX_RADIX);

    private final NavigableMap<Long, Kept> kept = new TreeMap<>();
    private long bytesKept;
    private long last;
    private boolean hasEnded;
    private long lastReadAt = System.nanoTime();

    /** The snapshot under way. Only the link's thread writes it. */
    private @Nullable Draft draft;

    private record Kept(String type, Spool data) {}

    private record Draft(Spool data, JsonGenerator json) {}

    /** A reader's place: it has had the events up to this number. */
    public record Place(ChangeFeed feed, long number) {
        public String id() {
            return feed.epoch + "-" + number;
        }
    }

    public sealed interface Next {}

    /** @param data must be closed */
    public record Item(Place place, String type, InputStream data) implements Next {}

    public enum NoItem implements Next {
        NOT_YET,
        /** The reader is so far behind that its next event is gone. */
        TOO_SLOW,
        /** The query was dropped or has other columns now, or the job has restarted. */
        ENDED
    }

    void accept(Event.OfFollowed event) throws IOException {
        if (event instanceof Event.Changes changes) {
            JsonGenerator json = draftOf(changes.time()).json();
            for (int row = 0; row < changes.rows().size(); row++) {
                json.writeStartObject();
                json.writeNumberField("diff", changes.rows().weight(row));
                json.writeFieldName("row");
                Json.writeRow(json, changes.columns(), changes.rows(), row);
                json.writeEndObject();
            }
        } else if (event instanceof Event.Complete complete) {
            Draft whole = draftOf(complete.time());
            draft = null;
            whole.json().close();
            add(new Kept("changes", whole.data()));
        } else if (event instanceof Event.Failing failing) {
            Spool data = new Spool();
            try (JsonGenerator json = JsonValues.generator(data.out())) {
                json.writeStartObject();
                Json.writeTime(json, failing.time());
                Json.writeError(json, new Refusal(Refusal.Reason.QUERY, failing.error()));
            }
            add(new Kept("failing", data));
        }
    }

    private Draft draftOf(long time) throws IOException {
        if (draft == null) {
            Spool data = new Spool();
            draft = new Draft(data, JsonValues.generator(data.out()));
            draft.json().writeStartObject();
            Json.writeTime(draft.json(), time);
            draft.json().writeArrayFieldStart("changes");
        }
        return draft;
    }

    private synchronized void add(Kept event) {
        // Room is made first, so that even an event that is larger than all the room is kept until the next.
        while (bytesKept > MOST_BYTES_KEPT || kept.size() >= MOST_EVENTS_KEPT) {
            Spool oldest = kept.pollFirstEntry().getValue().data();
            bytesKept -= oldest.size();
            oldest.close();
        }
        kept.put(++last, event);
        bytesKept += event.data().size();
        notifyAll();
    }

    synchronized Place newest() {
        lastReadAt = System.nanoTime();
        return new Place(this, last);
    }

    /** Null unless the id is of this feed, and all events after it are still kept. */
    synchronized @Nullable Place placeOf(String id) {
        Long number = id.startsWith(epoch + "-") ? Longs.tryParse(id.substring(epoch.length() + 1)) : null;
        return number != null && !hasEnded && (number == last || kept.containsKey(number + 1))
                ? new Place(this, number)
                : null;
    }

    public synchronized Next after(Place place, Duration wait) throws InterruptedException, IOException {
        long deadline = System.nanoTime() + wait.toNanos();
        while (place.number() == last && !hasEnded && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        lastReadAt = System.nanoTime();
        Kept next = kept.get(place.number() + 1);
        if (next != null) {
            return new Item(
                    new Place(this, place.number() + 1),
                    next.type(),
                    next.data().open());
        }
        return hasEnded ? NoItem.ENDED : place.number() == last ? NoItem.NOT_YET : NoItem.TOO_SLOW;
    }

    synchronized boolean isUnreadFor(Duration time) {
        return System.nanoTime() - lastReadAt > time.toNanos();
    }

    synchronized void end() {
        hasEnded = true;
        kept.values().forEach(event -> event.data().close());
        kept.clear();
        if (draft != null) {
            draft.data().close();
            draft = null;
        }
        notifyAll();
    }
}
