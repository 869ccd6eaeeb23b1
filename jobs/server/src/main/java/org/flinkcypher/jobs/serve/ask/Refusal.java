package org.flinkcypher.jobs.serve.ask;

import org.flinkcypher.error.CypherException;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.kafka.TopicException;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A call that the server will not or cannot answer. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Their names are the codes that clients see, except that a query's own error keeps its code. */
    public enum Reason {
        QUERY(400, "Neo.ClientError.Statement.SemanticError"),
        BAD_REQUEST(400, "Neo.ClientError.Request.Invalid"),
        UNAUTHORIZED(401, "Neo.ClientError.Security.Unauthorized"),
        FORBIDDEN(403, "Neo.ClientError.Security.Forbidden"),
        NOT_FOUND(404, "Neo.ClientError.Database.DatabaseNotFound"),
        METHOD_NOT_ALLOWED(405, "Neo.ClientError.Request.Invalid"),
        CONFLICT(409, "Neo.ClientError.Request.Invalid"),
        GONE(410, "Neo.ClientError.Request.Invalid"),
        TOO_LARGE(413, "Neo.ClientError.Request.Invalid"),
        // Not 408, after which a browser sends the request again.
        TIMED_OUT(422, "Neo.ClientError.Transaction.TransactionTimedOut"),
        CANCELLED(422, "Neo.ClientError.Transaction.Terminated"),
        TOO_MANY(429, "Neo.TransientError.Request.NoThreadsAvailable"),
        INTERNAL_ERROR(500, "Neo.DatabaseError.General.UnknownError"),
        UNAVAILABLE(503, "Neo.TransientError.General.DatabaseUnavailable");

        private final int httpStatus;
        private final String boltCode;

        Reason(int httpStatus, String boltCode) {
            this.httpStatus = httpStatus;
            this.boltCode = boltCode;
        }
    }

    private final Reason reason;
    private final @Nullable QueryError error;

    public Refusal(Reason reason, String message) {
        this(reason, message, null);
    }

    public Refusal(Reason reason, QueryError error) {
        this(reason, error.message(), error);
    }

    private Refusal(Reason reason, String message, @Nullable QueryError error) {
        super(message, null, false, false);
        this.reason = reason;
        this.error = error;
    }

    /** What a client is told of any failure of its call. */
    public static Refusal of(Exception failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        } else if (failure instanceof CypherException coded) {
            return new Refusal(
                    coded.code() == ErrorCode.INTERNAL_ERROR ? Reason.INTERNAL_ERROR : Reason.QUERY, coded.error());
        } else if (failure instanceof UsageException || failure instanceof TopicException) {
            return new Refusal(Reason.BAD_REQUEST, String.valueOf(failure.getMessage()));
        }
        LoggerFactory.getLogger(Refusal.class).error("A call has failed", failure);
        return new Refusal(Reason.INTERNAL_ERROR, "The server has failed with " + failure);
    }

    public static Refusal unknownQuery(String name) {
        return new Refusal(Reason.NOT_FOUND, "There is no query named " + name + ".");
    }

    public String code() {
        return error == null ? reason.name() : error.code().name();
    }

    public @Nullable QueryError error() {
        return error;
    }

    public int httpStatus() {
        return reason.httpStatus;
    }

    /** The nearest of Neo4j's status codes, by which drivers choose an exception and whether to try again. */
    public String boltCode() {
        if (error == null || reason != Reason.QUERY) {
            return reason.boltCode;
        }
        return "Neo.ClientError.Statement."
                + switch (error.code()) {
                    case MISSING_PARAMETER -> "ParameterMissing";
                    case TYPE_MISMATCH -> "TypeError";
                    case INVALID_ARGUMENT -> "ArgumentError";
                    case DIVISION_BY_ZERO, VALUE_OUT_OF_RANGE -> "ArithmeticError";
                    case LIMIT_EXCEEDED, QUERY_TOO_LARGE -> "SemanticError";
                    default -> "SyntaxError";
                };
    }
}
