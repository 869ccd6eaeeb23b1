package org.flinkcypher.jobs.kafka;

/** A topic that cannot be reached or read. The message is meant for the user, and holds no secret. */
public final class TopicException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TopicException(String message) {
        super(message, null, false, false);
    }
}
