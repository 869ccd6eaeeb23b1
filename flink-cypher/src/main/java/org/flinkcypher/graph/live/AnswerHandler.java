package org.flinkcypher.graph.live;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.flinkcypher.graph.change.ResultMessage;

/** Code that runs in the one operator that has the answers of a live graph. Its methods are called on that task's thread. */
public interface AnswerHandler {
    /** Travels with the job. */
    interface Factory extends Serializable {
        /** @param metadata what {@link AnswerHandler#checkpoint} gave, or nothing at a fresh start */
        AnswerHandler open(LiveAnswers answers, byte[] metadata) throws IOException;
    }

    /**
     * The workers have obeyed a request. Its messages follow.
     *
     * @param columns those of its answer; none if it has no query, or one that is refused
     * @param keepsRows whether the rows so far under its name stand, so that only the difference follows
     */
    default void obeyed(QueryRequest request, List<String> columns, boolean keepsRows) {}

    void accept(String query, ResultMessage message);

    /** The graph is loaded, and its indexes have reached this snapshot. */
    default void graphReached(long snapshot) {}

    default byte[] checkpoint() throws IOException {
        return new byte[0];
    }

    default void close() {}
}
