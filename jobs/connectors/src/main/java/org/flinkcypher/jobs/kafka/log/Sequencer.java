package org.flinkcypher.jobs.kafka.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.Omission;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partitions of a database's topics into its log, and commits that log a transaction at a time.
 *
 * <p>What has been committed is always a prefix of the log. With transaction metadata that is certain: the transaction
 * topic gives the order and the number of changes, and nothing is committed while one is missing. Without it, the
 * positions give the order, and a partition that has nothing is believed once it has been found caught up a little later
 * than the changes around it came (see {@link WaitLimits}).
 *
 * <p>Each change gets the next number and its transaction's time, which never falls within a database. A transaction too
 * large to wait here is emitted undated, and its {@link Commit} brings the time.
 */
public final class Sequencer<R> {
    private static final int MOST_WAITING_CHANGES = 4096;

    private final WaitLimits patience;
    private final long through;
    private final boolean bounded;
    private final SequencerState restored;
    private final Databases databases;
    private final Map<String, TopicTables> topics = new LinkedHashMap<>();
    private final Map<String, Map<Integer, Lane<R>>> lanesByTopic = new HashMap<>();
    private final List<Lane<R>> lanes = new ArrayList<>();
    private @Nullable Group<R> group;
    private long sequence;
    private long committed;
    private boolean inCompactedPart;

    public interface Output<R> {
        /** @param time at which it takes effect, or {@link Commit#UNDATED} */
        void change(R record, long time, ChangeBuilder.LogEntry entry);

        /** A commit, a hole or an omission. It follows the changes so far. */
        void message(SourceMessage message);
    }

    /** @param through for a batch job the time after which it wants no transaction, or else {@link Snapshots#NEVER} */
    public Sequencer(SequencerState restored, WaitLimits patience, long through, long now) {
        this.restored = restored;
        this.patience = patience;
        this.through = through;
        bounded = through != Snapshots.NEVER;
        databases = new Databases(restored);
        sequence = restored.sequence();
        committed = sequence;
        SequencerState.Group open = restored.open();
        if (open != null) {
            group = new Group<>(databases.named(open.database()), lanes, topics.values(), patience);
            group.restore(open, now);
        }
    }

    /** @param source the name under which the topic's positions are saved */
    public Lane<R> addLane(String source, String topic, int partition, long offset, long endAtStart) {
        TopicTables tables = topics.computeIfAbsent(source, unused -> new TopicTables(topic, saved(source)));
        Lane<R> lane = new Lane<>(tables, databases, saved(source, partition), offset, endAtStart);
        lanesByTopic.computeIfAbsent(source, unused -> new HashMap<>()).put(partition, lane);
        lanes.add(lane);
        return lane;
    }

    /** By each database's name, the source names of the topics in which it has been seen. */
    public Map<String, List<String>> databases() {
        Map<String, List<String>> sources = new HashMap<>();
        topics.forEach((source, topic) -> topic.databases()
                .forEach(database -> sources.computeIfAbsent(database, unused -> new ArrayList<>())
                        .add(source)));
        return sources;
    }

    /** Adds a partition of a database's transaction topic. */
    public EndLane addEndLane(String database, int partition, long offset) {
        Database owner = databases.named(database);
        EndLane lane = new EndLane(databases, owner, offset);
        owner.endLanes.put(partition, lane);
        return lane;
    }

    public void noteHeartbeat(String database, long written, long knownAt) {
        databases.named(database).noteStreaming(written, knownAt);
    }

    /** Emits some of what is whole, and returns whether there may be more of it. */
    public boolean advance(long now, Output<R> out) {
        long first = sequence;
        boolean moves = true;
        while (moves && sequence - first < MOST_WAITING_CHANGES) {
            moves = isReady() && step(now, out);
        }
        if (committed < sequence && (group == null || !group.isSpilled())) {
            commit(Commit.UNDATED, out);
        }
        boolean compacted = !bounded && lanes.stream().anyMatch(Lane::isInCompactedPart);
        if (inCompactedPart && !compacted) {
            out.message(new Hole(newestTime()));
        }
        inCompactedPart = compacted;
        return moves;
    }

    /** For a batch job: whether all that stood whole in the topics at its start has been committed. */
    public boolean isFinished() {
        return group == null && lanes.stream().allMatch(Lane::isPastStart);
    }

    /** The mark of all databases as one partition. */
    public Progress progress(long now) {
        if (inCompactedPart) {
            return new Progress(0, 1, Progress.State.READING, Progress.NO_TIME, now);
        }
        long caughtUpAt = lanes.stream().mapToLong(Lane::caughtUpAt).min().orElse(now);
        if (group == null && caughtUpAt != Lane.BEHIND && isReady()) {
            return new Progress(0, 1, Progress.State.CAUGHT_UP, Math.min(newestTime(), caughtUpAt), caughtUpAt);
        }
        long next = databases.all().stream()
                .filter(this::hasMore)
                .mapToLong(this::nextTime)
                .min()
                .orElse(newestTime());
        return new Progress(0, 1, Progress.State.READING, Math.min(next, now), now);
    }

    /** Whether records of a database wait for their turn, or may have yet to be read. */
    private boolean hasMore(Database database) {
        return (group != null && group.database == database)
                || lanes.stream()
                        .anyMatch(lane -> lane.head() == null
                                ? !lane.isReady() && lane.topic.mayBeOf(database)
                                : headOf(lane).database() == database);
    }

    /** No further transaction of a database takes effect before this time, as far as is known. */
    private long nextTime(Database database) {
        if (group != null && group.database == database) {
            return group.time();
        }
        Lane<R> first = firstLane(database);
        boolean isNext =
                first != null && isReady() && isQuietAt(database, headOf(first).knownAt() + patience.overtaking());
        return Math.max(
                database.time(), first != null && isNext ? headOf(first).stamp().time() : Snapshots.INITIAL);
    }

    public SequencerState checkpoint() {
        Map<String, SequencerState.Topic> saved = new HashMap<>();
        topics.forEach((source, topic) -> {
            Map<Integer, SequencerState.Partition> partitions = new HashMap<>();
            Objects.requireNonNull(lanesByTopic.get(source))
                    .forEach((partition, lane) -> partitions.put(partition, lane.saved()));
            saved.put(source, topic.saved(partitions));
        });
        return new SequencerState(
                sequence,
                databases.distrustedThrough(),
                databases.all().stream().map(Database::saved).toList(),
                saved,
                group != null && group.isSpilled() ? group.saved() : null);
    }

    private boolean step(long now, Output<R> out) {
        Group<R> open = group;
        if (open == null) {
            return open(now, out);
        }
        boolean grew = open.gather(MOST_WAITING_CHANGES) || takeEnd(open);
        if (open.time() > through) {
            if (open.time() > now) {
                warn(open.database, "whose commits lie in the future are left out. Check its clock", out);
            }
            return giveUp(open.database, out);
        }
        if (open.size() >= MOST_WAITING_CHANGES) {
            // The clock may go on to this group's time, so what is before it must not wait for it.
            if (!open.isSpilled() && committed < sequence) {
                commit(Commit.UNDATED, out);
            }
            open.emit(false, (entry, time) -> emit(entry, time, out));
        }
        if (grew) {
            return true;
        }
        if (!isReady()) {
            return false;
        }
        Optional<String> shortfall = open.shortfall();
        if (shortfall.isPresent()) {
            return await(open.database, open::has, shortfall.get(), now, out);
        }
        long wholeAt = open.wholeAt();
        if (!isQuietAt(open.database, wholeAt)) {
            if (!bounded || wholeAt <= now + patience.readSilence()) {
                return false;
            }
            String unfinished = open.isInitialRead() ? "its initial read" : "a transaction";
            warn(open.database, "are left out from " + unfinished + " on, which is not known to be whole yet", out);
            return giveUp(open.database, out);
        }
        open.emit(true, (entry, time) -> emit(entry, time, out));
        open.committed();
        group = null;
        if (open.isSpilled()) {
            commit(open.time(), out);
        }
        return true;
    }

    /** Starts a group with whatever comes next, once that is known. */
    private boolean open(long now, Output<R> out) {
        Lane<R> first = firstLane();
        WaitingRecord<R> head = first == null ? null : first.head();
        if (first == null || head == null) {
            return !bounded && databases.all().stream().anyMatch(database -> openWithEnd(database, null));
        }
        Database database = head.database();
        if (openWithEnd(database, head)) {
            return true;
        }
        String transaction = head.stamp().transaction();
        if (database.willEnd(head.stamp()) && head.stamp().time() > through && nextEnd(database) == null) {
            return giveUp(database, out);
        }
        if (database.willEnd(head.stamp())) {
            return nextEnd(database) == null
                    && await(
                            database,
                            transaction::equals,
                            "The transaction " + transaction + " lacks its end",
                            now,
                            out);
        }
        if (!head.stamp().isInitialRead() && !isQuietAt(database, head.knownAt() + patience.overtaking())) {
            return false;
        }
        group = new Group<>(database, lanes, topics.values(), patience);
        group.take(first);
        return true;
    }

    private boolean openWithEnd(Database database, @Nullable WaitingRecord<R> head) {
        EndLane lane = nextEnd(database);
        EndLane.End end = lane == null ? null : lane.head();
        if (lane == null || end == null || (head != null && comesBeforeEnd(head, end))) {
            return false;
        }
        // Over several partitions, an earlier end may still be on its way.
        for (EndLane other : database.endLanes.values()) {
            if (!other.isSettledAt(end.knownAt() + patience.overtaking())) {
                return false;
            }
        }
        group = new Group<>(database, lanes, topics.values(), patience);
        group.takeEnd(lane);
        return true;
    }

    private static boolean comesBeforeEnd(WaitingRecord<?> head, EndLane.End end) {
        if (head.stamp().isInitialRead()) {
            return head.isReadBefore(end.time(), end.written());
        }
        return !head.database().willEnd(head.stamp()) && head.stamp().time() < end.time();
    }

    private boolean takeEnd(Group<R> open) {
        EndLane lane = nextEnd(open.database);
        boolean needed = lane != null && open.needs(Objects.requireNonNull(lane.head()));
        if (lane != null && needed) {
            open.takeEnd(lane);
        }
        return needed;
    }

    /** The partition with the earliest end that concerns this job, if that is known. */
    private @Nullable EndLane nextEnd(Database database) {
        EndLane earliest = null;
        long earliestTime = Snapshots.NEVER;
        for (EndLane lane : database.endLanes.values()) {
            EndLane.End end = lane.head();
            while (end != null && !concernsJob(database, end)) {
                database.remember(end.record().transaction(), end.time());
                lane.skip();
                end = lane.head();
            }
            if (end == null && !lane.isReady()) {
                return null;
            }

            if (end != null && end.time() < earliestTime) {
                earliest = lane;
                earliestTime = end.time();
            }
        }
        return earliest;
    }

    private boolean concernsJob(Database database, EndLane.End end) {
        if (database.awaits(end)) {
            for (String table : end.record().changes().keySet()) {
                if (TopicTables.anyHolds(topics.values(), database, table) == TopicTables.Holds.YES) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Within a database the log decides what is first, and between databases the time. */
    private @Nullable Lane<R> firstLane() {
        Lane<R> earliest = null;
        for (Database database : databases.all()) {
            Lane<R> first = firstLane(database);
            if (first != null
                    && (earliest == null
                            || headOf(first).stamp().time()
                                    < headOf(earliest).stamp().time())) {
                earliest = first;
            }
        }
        return earliest;
    }

    private @Nullable Lane<R> firstLane(Database database) {
        Lane<R> first = null;
        for (Lane<R> lane : lanes) {
            WaitingRecord<R> head = lane.head();
            if (head != null && head.database() == database && (first == null || head.precedes(headOf(first)))) {
                first = lane;
            }
        }
        return first;
    }

    /** Waits for records that the metadata has promised. A batch job does not: it answers as of the commit before. */
    private boolean await(Database database, Predicate<String> awaited, String shortfall, long now, Output<R> out) {
        if (!isReady()) {
            return false;
        }
        long longAgo = now - patience.missing();
        boolean overtaken = lanes.stream()
                .flatMap(lane -> lane.entries().takeWhile(entry -> entry.knownAt() <= longAgo))
                .anyMatch(entry -> entry.database() == database
                        && database.willEnd(entry.stamp())
                        && !awaited.test(entry.stamp().transaction()));
        if (overtaken) {
            throw new BadDataException(shortfall + ", though later ones of '" + database.name + "' came over "
                    + Duration.ofMillis(patience.missing()).toMinutes() + " minutes ago. If the connector filters its"
                    + " records, or the graph reads only some topics of a table, give the topics 'transactions: none'");
        }
        if (!bounded) {
            return false;
        }
        warn(database, "are left out from a transaction on that has not wholly arrived. " + shortfall, out);
        return giveUp(database, out);
    }

    private static void warn(Database database, String omission, Output<?> out) {
        String name = database.name.isEmpty() ? "a database" : "the database '" + database.name + "'";
        out.message(new Omission("Changes of " + name + " " + omission + "."));
    }

    private boolean giveUp(Database database, Output<R> out) {
        if (group != null && group.isSpilled()) {
            commit(Commit.ABANDONED, out);
        }
        group = null;
        database.end();
        lanes.forEach(lane -> lane.drop(database));
        return true;
    }

    private boolean isReady() {
        for (Lane<R> lane : lanes) {
            if (!lane.isReady()) {
                return false;
            }
        }
        for (Database database : databases.all()) {
            for (EndLane lane : database.endLanes.values()) {
                if (!lane.isReady() && !database.isEnded()) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean isQuietAt(Database database, long wallTime) {
        if (wallTime == Snapshots.NEVER) {
            return false;
        }
        for (Lane<R> lane : lanes) {
            if (lane.head() == null && lane.caughtUpAt() < wallTime && lane.topic.mayBeOf(database)) {
                return false;
            }
        }
        return true;
    }

    private void emit(WaitingRecord<R> entry, long time, Output<R> out) {
        Stamp stamp = entry.stamp();
        out.change(
                entry.record(),
                time,
                new ChangeBuilder.LogEntry(entry.database().logOf(stamp), ++sequence, stamp.position()));
    }

    private void commit(long time, Output<R> out) {
        committed = sequence;
        out.message(new Commit(sequence, time));
    }

    private long newestTime() {
        return databases.all().stream().mapToLong(Database::time).max().orElse(Snapshots.INITIAL);
    }

    private SequencerState.Topic saved(String source) {
        return restored.topics().getOrDefault(source, SequencerState.Topic.FRESH);
    }

    private SequencerState.Partition saved(String source, int partition) {
        return saved(source).partitions().getOrDefault(partition, SequencerState.Partition.FRESH);
    }

    private static <R> WaitingRecord<R> headOf(Lane<R> lane) {
        return Objects.requireNonNull(lane.head());
    }
}
