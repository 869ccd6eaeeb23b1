package org.flinkcypher.jobs.kafka.log;

/**
 * How long to wait, in milliseconds, for what no record will announce.
 *
 * @param overtaking by how much a connector's record may reach its partition after a later one has reached another
 * @param silence after which a connector that has sent part of a transaction is taken to have sent all of it
 * @param readSilence the same for an initial read that does not say that it is over
 * @param missing after which a change that later transactions have overtaken is taken to be lost
 */
public record WaitLimits(long overtaking, long silence, long readSilence, long missing) {
    private static final long MINUTE = 60_000;

    /** Only records tell that a transaction is whole, and no waiting does. */
    public static final WaitLimits ENDLESS =
            new WaitLimits(Long.MAX_VALUE / 4, Long.MAX_VALUE / 4, Long.MAX_VALUE / 4, Long.MAX_VALUE / 4);

    /** The usual times, none of them shorter than a source's disorder bound. */
    public static WaitLimits atLeast(long disorder) {
        long bound = Math.min(disorder, ENDLESS.overtaking);
        return new WaitLimits(
                Math.max(1000, bound), Math.max(5000, bound), Math.max(MINUTE / 2, bound), Math.max(5 * MINUTE, bound));
    }
}
