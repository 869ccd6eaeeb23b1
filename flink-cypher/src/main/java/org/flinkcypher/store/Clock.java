package org.flinkcypher.store;

import static org.flinkcypher.graph.Snapshots.INITIAL;
import static org.flinkcypher.graph.Snapshots.NEVER;

import com.google.common.math.LongMath;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.store.StoreMessage.Close;
import org.flinkcypher.store.StoreMessage.Mark;
import org.flinkcypher.store.StoreMessage.Reader;

/**
 * Decides, from the readers' marks alone, how far snapshots may close.
 *
 * <p>Each partition vouches for a time: no change up to it is still to come. One that is being read vouches for its
 * event time less the disorder bound. One that is caught up vouches for the newest event time of the job, run on at wall
 * speed until the moment at which its reader looked, and never past that moment. The clock closes up to the least of
 * these, but runs on past the newest event only as far as a pending change or expiry needs.
 */
public final class Clock {
    private final StoreSpec spec;
    private final long until;
    private final boolean runsFreely;
    private final List<SourceState> sources = new ArrayList<>();
    private final Readers readers = new Readers();
    private final Map<Reader, Long> unnamedMarks = new HashMap<>();
    private final List<Commit> commits = new ArrayList<>();
    private boolean loaded;
    private long frontier = INITIAL;
    private SeenTimes seen = SeenTimes.NONE;

    /** The end of the last {@link Hole}. */
    private long completeFrom = INITIAL;

    /** The event time from which the clock runs on, and the wall time at which it was seen. */
    private long anchor = INITIAL;

    private long anchorWall;

    /** Whether something may be waiting for the snapshot after the frontier: a late change or a rebuilt result. */
    private boolean owesSnapshot;

    /** With {@code runsFreely}, the plan reads the clock, so that every snapshot is needed. */
    public Clock(StoreSpec spec, long until, boolean runsFreely) {
        this.spec = spec;
        this.until = until;
        this.runsFreely = runsFreely;
        spec.sources().forEach(source -> sources.add(new SourceState(source)));
    }

    public Optional<Close> accept(Mark mark) {
        Reader reader = mark.reader();
        SourceState source = sources.get(reader.source());
        readers.note(mark);
        unnamedMarks.put(reader, mark.sequence());
        source.ended = readers.haveEnded(reader.source());
        if (seen.newest() == INITIAL && mark.seen().newest() != INITIAL) {
            forgetWallTimes(mark.seen().newest());
        }
        seen = seen.and(mark.seen());
        owesSnapshot |= loaded && mark.seen().any();
        if (mark.news() instanceof Progress progress) {
            note(source, reader, progress);
        } else if (mark.news() instanceof Commit commit) {
            note(commit);
        } else if (mark.news() instanceof Hole hole) {
            completeFrom = Math.max(completeFrom, hole.until());
        } else if (mark.ended()) {
            source.partitions.values().stream()
                    .filter(partition -> partition.reader == reader.index())
                    .forEach(partition -> partition.vouched = NEVER);
        }
        if (!sources.stream().allMatch(SourceState::hasReported)) {
            return Optional.empty();
        }
        long through = outsideHoles(Math.min(snapshotAtOrBefore(vouched()), needed()));
        return !loaded || through > frontier ? Optional.of(close(through)) : Optional.empty();
    }

    /**
     * Ends the input: closes through the last change's snapshot, or through {@code until} if that is later. Only a replay
     * of finite sources goes on into the future.
     */
    public Close end(long wallTime) {
        boolean isReplay =
                spec.sources().stream().noneMatch(source -> source.timing().live());
        long last = isReplay || seen.last() <= wallTime ? seen.last() : seen.newest();
        long through = Math.max(showing(last), snapshotAtOrBefore(until));
        if (owesSnapshot && through <= frontier) {
            through = frontier == INITIAL ? 0 : showing(frontier + 1);
        }
        return close(outsideHoles(through));
    }

    /** Empty until the initial graph has been read, and every source has reported. */
    public Optional<Lag.Pulse> pulse() {
        if (!loaded || !sources.stream().allMatch(SourceState::hasReported)) {
            return Optional.empty();
        }
        return sources.stream()
                .filter(source -> !source.ended)
                .flatMap(source -> source.partitions.values().stream())
                .filter(partition -> partition.reader >= 0 && partition.vouched != NEVER)
                .map(partition -> partition.readAsOf)
                .min(Long::compare)
                .map(readAsOf -> new Lag.Pulse(frontier, readAsOf));
    }

    /** The last snapshot that has been closed. */
    public long frontier() {
        return frontier;
    }

    /** Makes sure that another snapshot closes, even if nothing changes. */
    public void requestSnapshot() {
        owesSnapshot |= loaded;
    }

    private void note(SourceState source, Reader reader, Progress progress) {
        Partition partition = source.partitions.computeIfAbsent(progress.partition(), index -> new Partition());
        source.partitionCount = Math.max(source.partitionCount, progress.partitions());
        partition.reader = reader.index();
        if (progress.eventTime() <= progress.wallTime()) {
            partition.eventTime = Math.max(partition.eventTime, progress.eventTime());
        }
        seen = seen.and(new SeenTimes(false, INITIAL, partition.eventTime, INITIAL));
        // A time behind the frontier must not set the clock back, or a trickle of late changes would stop it.
        if (seen.newest() > Math.max(anchor, frontier)) {
            anchor = seen.newest();
            anchorWall = progress.wallTime();
        }
        partition.readAsOf = Math.max(
                partition.readAsOf,
                progress.state() == Progress.State.CAUGHT_UP ? progress.wallTime() : partition.eventTime);
        SourceTiming timing = source.spec.timing();
        boolean runsOn = progress.state() == Progress.State.CAUGHT_UP && !timing.eventTimeOnly();
        // The reader of a database's log has put it in order already.
        boolean isInOrder = !runsOn && timing.order() == SourceTiming.Order.DATABASE;
        long time = runsOn ? runOn(progress.wallTime()) : partition.eventTime;
        partition.vouched = progress.state() == Progress.State.ENDED
                ? NEVER
                : LongMath.saturatedSubtract(time, (isInOrder ? 0 : timing.disorder()) + 1);
    }

    /** Of commits in a row, only those that date some changes have to be told apart. */
    private void note(Commit commit) {
        int last = commits.size() - 1;
        if (last >= 0 && commits.get(last).time() == Commit.UNDATED) {
            commits.remove(last);
        }
        commits.add(commit);
        owesSnapshot |= loaded;
    }

    private long outsideHoles(long through) {
        return through < completeFrom ? frontier : through;
    }

    /** Before the first event the clock ran on wall time, which must not expire events that turn out to be old. */
    private void forgetWallTimes(long firstEvent) {
        for (SourceState source : sources) {
            for (Partition partition : source.partitions.values()) {
                if (partition.vouched != NEVER) {
                    long behind = LongMath.saturatedSubtract(
                            firstEvent, source.spec.timing().disorder() + 1);
                    partition.vouched = Math.min(partition.vouched, behind);
                }
            }
        }
    }

    private long runOn(long wall) {
        return anchor == INITIAL ? wall : Math.min(wall, LongMath.saturatedAdd(anchor, wall - anchorWall));
    }

    private long vouched() {
        long least = NEVER;
        for (SourceState source : sources) {
            for (Partition partition : source.partitions.values()) {
                if (!source.ended && partition.reader >= 0) {
                    least = Math.min(least, partition.vouched);
                }
            }
        }
        return least == NEVER ? showing(seen.newest()) : least;
    }

    private long needed() {
        if (runsFreely) {
            return NEVER;
        }
        long needed = Math.max(showing(seen.horizon()), snapshotAtOrBefore(Math.max(seen.newest(), until)));
        if (!owesSnapshot || needed > frontier) {
            return needed;
        }
        return frontier == INITIAL ? NEVER : showing(frontier + 1);
    }

    private Close close(long through) {
        owesSnapshot &= through <= frontier;
        frontier = Math.max(frontier, Math.min(through, snapshotAtOrBefore(NEVER - spec.every())));
        loaded = true;
        Close close = new Close(completeFrom, frontier, Map.copyOf(unnamedMarks), List.copyOf(commits));
        commits.clear();
        unnamedMarks.clear();
        return close;
    }

    private long showing(long time) {
        return Snapshots.showing(time, spec.every());
    }

    private long snapshotAtOrBefore(long time) {
        return Snapshots.atOrBefore(time, spec.every());
    }

    public byte[] checkpoint() {
        return MetadataCodec.encode(this, Clock::write);
    }

    public void restore(byte[] metadata) {
        MetadataCodec.decode(
                metadata,
                in -> MetadataCodec.versionOf(metadata) == 1
                        ? readTimes(in)
                        : readTimes(in).readLogs(in));
    }

    private void write(DataOutput out) throws IOException {
        out.writeBoolean(loaded);
        out.writeBoolean(owesSnapshot);
        for (long time : new long[] {frontier, anchor, anchorWall, seen.last(), seen.newest(), seen.horizon()}) {
            out.writeLong(time);
        }
        MetadataCodec.writeList(sources, SourceState::write, out);
        out.writeLong(completeFrom);
        MetadataCodec.writeList(commits, Commit::write, out);
    }

    private Clock readLogs(DataInput in) throws IOException {
        completeFrom = in.readLong();
        commits.addAll(MetadataCodec.readList(Commit::read, in));
        return this;
    }

    private Clock readTimes(DataInput in) throws IOException {
        loaded = in.readBoolean();
        owesSnapshot = in.readBoolean();
        frontier = in.readLong();
        anchor = in.readLong();
        anchorWall = in.readLong();
        seen = new SeenTimes(false, in.readLong(), in.readLong(), in.readLong());
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            sources.stream()
                    .filter(source -> source.spec.name().equals(name))
                    .findFirst()
                    .orElseGet(() -> new SourceState(new StoreSpec.Source(name, SourceTiming.FINITE)))
                    .read(in);
        }
        return this;
    }

    private static final class Partition {
        /** The index of its reader, or -1 while it has not reported since the restore. */
        int reader = -1;

        long eventTime = Progress.NO_TIME;
        long vouched = INITIAL;

        /** When it was last caught up or, if that is later, the time of the newest event read. */
        long readAsOf = Lag.Pulse.UNKNOWN;
    }

    private static final class SourceState {
        final StoreSpec.Source spec;
        final Map<Integer, Partition> partitions = new HashMap<>();
        int partitionCount;

        /** Kept in checkpoints, since Flink does not start a source again once it has finished. */
        boolean ended;

        SourceState(StoreSpec.Source spec) {
            this.spec = spec;
        }

        boolean hasReported() {
            long reported = partitions.values().stream()
                    .filter(partition -> partition.reader >= 0)
                    .count();
            return ended || (spec.timing().live() && reported > 0 && reported >= partitionCount);
        }

        void write(DataOutput out) throws IOException {
            out.writeUTF(spec.name());
            out.writeBoolean(ended);
            out.writeInt(partitions.size());
            for (Map.Entry<Integer, Partition> partition : partitions.entrySet()) {
                out.writeInt(partition.getKey());
                out.writeLong(partition.getValue().eventTime);
            }
        }

        void read(DataInput in) throws IOException {
            ended = in.readBoolean();
            for (int left = in.readInt(); left > 0; left--) {
                partitions.computeIfAbsent(in.readInt(), index -> new Partition()).eventTime = in.readLong();
            }
        }
    }
}
