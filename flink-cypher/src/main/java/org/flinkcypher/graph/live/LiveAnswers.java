package org.flinkcypher.graph.live;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** What an {@link AnswerHandler} may ask of its operator. Only {@link #execute} is for other threads. */
public interface LiveAnswers {
    /** Runs work on the operator's thread, at a moment when every answer stands at the end of a snapshot. */
    void execute(Runnable work);

    /** Only for a job that was given no stream of requests. */
    void request(QueryRequest request);

    /** Adds to the stream that the job returns. */
    void emit(String name, ResultMessage message);

    /** The names that have an answer, restored ones included. */
    Set<String> names();

    /** Hands over the sum of a followed query's rows so far. */
    void scan(String query, Consumer<Batch> rows);

    /** Null until the workers have obeyed the request to follow it. */
    @Nullable
    QueryFigures figures(String query);

    /** How old the input is that the graph's indexes are known to reflect. */
    long lagMillis();

    Path scratchFolder();
}
