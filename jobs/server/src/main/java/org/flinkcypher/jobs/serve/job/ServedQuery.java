package org.flinkcypher.jobs.serve.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.LiveAnswers;
import org.flinkcypher.graph.live.QueryFigures;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.QueryState;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** One continuous query inside the job: what its answer stands at, and who is told of its changes. */
final class ServedQuery {
    private final LiveAnswers answers;
    private final TopicFeeds topics;
    private final Consumer<Event> server;
    private final ColumnIndexes indexes;
    private final List<Command.Read> waiting = new ArrayList<>();
    private final Rate changes = new Rate();

    private Definition definition;

    /** The revision that the messages are of. Null while they are those of an earlier query of this name, which was dropped. */
    private @Nullable Long running;

    private List<String> columns = List.of();
    private boolean hasSettled;
    private @Nullable Long time;
    private @Nullable QueryError error;
    private long rows;
    private boolean isFollowed;
    private boolean hasNews;

    ServedQuery(Definition definition, LiveAnswers answers, TopicFeeds topics, Consumer<Event> server) {
        this.definition = definition;
        this.answers = answers;
        this.topics = topics;
        this.server = server;
        indexes = new ColumnIndexes(answers, definition.name());
        answers.request(definition.request());
    }

    void redefine(Definition next) {
        boolean isNew = next.revision() != definition.revision();
        definition = next;
        if (isNew) {
            answers.request(next.request());
        } else if (phase() == QueryState.Phase.CURRENT) {
            topics.begin(definition, columns, Objects.requireNonNull(time));
        }
    }

    void obeyed(QueryRequest request, List<String> nextColumns, boolean keepsRows) {
        if (!keepsRows) {
            time = null;
            rows = 0;
            indexes.close();
            stopFollowing();
        } else if (running == null) {
            answers.scan(name(), this::count);
        }
        running = request.kind() == QueryRequest.Kind.FOLLOW ? request.revision() : null;
        columns = nextColumns.isEmpty() ? columns : nextColumns;
        hasSettled = false;
    }

    void accept(ResultMessage message) {
        if (running == null) {
            return;
        } else if (message instanceof ResultMessage.Rows changed) {
            count(changed.rows());
            changes.add(changed.rows().size());
            indexes.add(changed.rows());
            topics.accept(name(), message);
            tellFollowers(new Event.Changes(name(), message.time(), columns, changed.rows()));
            hasNews = true;
            return;
        } else if (message instanceof ResultMessage.Failing failing) {
            error = Objects.requireNonNull(failing.error());
            tellFollowers(new Event.Failing(name(), message.time(), error));
        } else {
            complete(message);
        }
        hasSettled = true;
        if (phase() == QueryState.Phase.CURRENT) {
            topics.begin(definition, columns, message.time());
        }
        if (!waiting.isEmpty() && phase() != QueryState.Phase.STARTING) {
            waiting.forEach(this::read);
            waiting.clear();
        }
    }

    private void complete(ResultMessage mark) {
        if (hasNews) {
            topics.accept(name(), mark);
        }
        if (hasNews || error != null) {
            tellFollowers(new Event.Complete(name(), mark.time()));
        }
        time = mark.time();
        hasNews = false;
        error = null;
    }

    void read(Command.Read read) {
        if (phase() == QueryState.Phase.STARTING) {
            waiting.add(read);
            return;
        }
        if (time != null && columns.containsAll(read.where().keySet())) {
            indexes.find(columns, read.where(), found -> server.accept(new Event.Rows(read.id(), columns, found)));
        }
        isFollowed |= read.follows();
        server.accept(new Event.Answered(read.id(), columns, time, error));
    }

    void cancelRead(long id) {
        waiting.removeIf(read -> read.id() == id);
    }

    /** A new reader's request may have crossed the server's word that nobody reads, so the server is told. */
    void stopFollowing() {
        tellFollowers(new Event.Restarted(name()));
        isFollowed = false;
    }

    void forgetServer() {
        waiting.clear();
        isFollowed = false;
    }

    void drop() {
        answers.request(QueryRequest.drop(name()));
        waiting.forEach(read -> server.accept(new Event.Answered(read.id(), List.of(), null, null)));
        stopFollowing();
        close();
    }

    void close() {
        indexes.close();
    }

    QueryState state(boolean withPlan, boolean isLive) {
        QueryFigures figures = Objects.requireNonNullElse(answers.figures(name()), new QueryFigures(0, 0, 0, () -> ""));
        return new QueryState(
                name(),
                phase(),
                time,
                phase() == QueryState.Phase.FAILING ? error : null,
                rows,
                changes.total(),
                changes.perSecond(),
                isLive ? figures.lagMillis() : 0,
                figures.workMillis(),
                figures.stateBytes(),
                topics.failuresOf(name()),
                withPlan ? figures.plan().get() : null);
    }

    private QueryState.Phase phase() {
        if (!hasSettled || running == null || running != definition.revision()) {
            return QueryState.Phase.STARTING;
        }
        return error == null ? QueryState.Phase.CURRENT : QueryState.Phase.FAILING;
    }

    private void tellFollowers(Event event) {
        if (isFollowed) {
            server.accept(event);
        }
    }

    private void count(Batch more) {
        rows += Arrays.stream(more.weights(), 0, more.size()).sum();
    }

    private String name() {
        return definition.name();
    }
}
