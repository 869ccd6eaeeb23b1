package org.flinkcypher.jobs.serve.ask;

/** All that a protocol needs in order to answer its clients. */
public record Services(JobConnection job, ContinuousQueries continuous, CurrentAnswers current, OneOffQueries oneOff) {
    /** The most bytes of one request, in either protocol. */
    public static final int MOST_REQUEST_BYTES = 1 << 20;
}
