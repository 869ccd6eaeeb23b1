package org.flinkcypher.worker;

import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds the moment at which no worker needs anything more from any other, so that a checkpoint holds no message.
 *
 * <p>Each worker votes when it has nothing to do, and again after each round of votes. A vote comes behind all that its
 * sender has sent. So if nobody has sent anything between two votes, all has arrived and led to nothing more.
 */
final class Barrier {
    /** Stands for the end of the input, where workers come to rest only when all work is done. */
    static final long END = Long.MAX_VALUE;

    private static final long BUSY = 0;
    private static final long IDLE = 1;

    private final Host host;
    private final NavigableMap<Long, Agreement> votes = new TreeMap<>();
    private final NavigableSet<Long> abandoned = new TreeSet<>();
    private long lastPassed = Long.MIN_VALUE;
    private boolean hasVoted;
    private boolean wasBusy = true;

    Barrier(Host host) {
        this.host = host;
    }

    void noteSent() {
        wasBusy = true;
    }

    void receive(Message.Vote vote) {
        if (vote.checkpoint() > lastPassed) {
            votesOn(vote.checkpoint()).receive(vote.sender(), vote.wasBusy() ? BUSY : IDLE);
        }
    }

    void receive(Message.Abandon abandon) {
        if (abandon.checkpoint() > lastPassed) {
            abandoned.add(abandon.checkpoint());
        }
    }

    /** Tells the peers not to wait for this worker at a checkpoint. */
    void abandon(long checkpoint) {
        if (checkpoint > lastPassed) {
            tellAll(new Message.Abandon(host.placement().worker(), checkpoint));
        }
    }

    /** Whether some worker waits at a checkpoint's barrier. */
    boolean isAwaited() {
        return votes.lowerKey(END) != null
                && votes.headMap(END).keySet().stream().anyMatch(id -> !isAbandoned(id));
    }

    void reach(long checkpoint) {
        votesOn(checkpoint);
    }

    /** A worker that votes on a later checkpoint has skipped this one, or its barrier would have held that vote back. */
    boolean isAbandoned(long checkpoint) {
        return abandoned.contains(checkpoint) || votes.higherKey(checkpoint) != null;
    }

    boolean mustVote() {
        return !hasVoted;
    }

    /** Call it with nothing left to do. */
    void vote(long checkpoint) {
        hasVoted = true;
        tellAll(new Message.Vote(host.placement().worker(), checkpoint, wasBusy));
        wasBusy = false;
    }

    /** Ends a round of votes if all have come, and tells whether nobody was busy in it. */
    boolean allAreAtRest(long checkpoint) {
        Agreement round = votesOn(checkpoint);
        if (!round.isComplete()) {
            return false;
        }
        hasVoted = false;
        return round.takeLeast() == IDLE;
    }

    void pass(long checkpoint) {
        lastPassed = checkpoint;
        votes.headMap(checkpoint, true).clear();
        abandoned.headSet(checkpoint, true).clear();
        hasVoted = false;
        wasBusy = true;
    }

    private Agreement votesOn(long checkpoint) {
        return votes.computeIfAbsent(
                checkpoint, unused -> new Agreement(host.placement().workers()));
    }

    private void tellAll(Message message) {
        for (int peer = 0; peer < host.placement().workers(); peer++) {
            if (peer != host.placement().worker()) {
                host.send(peer, message);
            } else if (message instanceof Message.Vote vote) {
                receive(vote);
            } else {
                receive((Message.Abandon) message);
            }
        }
    }
}
