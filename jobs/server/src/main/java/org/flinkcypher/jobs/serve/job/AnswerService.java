package org.flinkcypher.jobs.serve.job;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.LiveAnswers;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.jobs.serve.catalog.CatalogFolder;
import org.flinkcypher.jobs.serve.catalog.QueryCatalog;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Endpoints;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.Peer;
import org.jspecify.annotations.Nullable;

/** Inside the job, keeps the queries in line with the catalog, and carries out a server's commands. */
public final class AnswerService implements AnswerHandler, Endpoints.Job {
    private final Factory settings;
    private final LiveAnswers answers;
    private final TopicFeeds topics;
    private final Map<String, ServedQuery> served = new TreeMap<>();

    /** By name, the one-off queries and holds that the server still wants. */
    private final Map<String, Asked> asked = new HashMap<>();

    private @Nullable Peer server;
    private @Nullable Long graphTime;

    private record Asked(long id, List<String> columns) {}

    /** @param id under which the job and its server find each other in one JVM */
    public record Factory(UUID id, CatalogFolder catalog, boolean isLive) implements AnswerHandler.Factory {
        @Override
        public AnswerHandler open(LiveAnswers answers, byte[] metadata) throws IOException {
            AnswerService service = new AnswerService(this, answers, new TopicFeeds(answers, metadata));
            service.reload();
            Sets.difference(answers.names(), service.served.keySet())
                    .forEach(name -> answers.request(QueryRequest.drop(name)));
            Endpoints.started(id, service);
            return service;
        }
    }

    private AnswerService(Factory settings, LiveAnswers answers, TopicFeeds topics) {
        this.settings = settings;
        this.answers = answers;
        this.topics = topics;
    }

    @Override
    public void attach(@Nullable Peer next) {
        answers.execute(() -> {
            List.copyOf(asked.keySet()).forEach(this::cancel);
            served.values().forEach(ServedQuery::forgetServer);
            server = next;
            if (next != null) {
                next.attached(command -> answers.execute(() -> {
                    if (server == next) {
                        obey(command);
                    }
                }));
                if (graphTime != null) {
                    next.accept(new Event.Loaded());
                }
            }
        });
    }

    @Override
    public void topicHasFailed(String output, String reason) {
        answers.execute(() -> topics.noteFailure(output, reason));
    }

    private void obey(Command command) {
        if (command instanceof Command.Read read) {
            Optional.ofNullable(served.get(read.query()))
                    .ifPresentOrElse(
                            query -> query.read(read),
                            () -> tell(new Event.Answered(read.id(), List.of(), null, null)));
        } else if (command instanceof Command.Ask ask) {
            asked.put(ask.request().name(), new Asked(ask.id(), List.of()));
            answers.request(ask.request());
        } else if (command instanceof Command.Cancel cancel) {
            cancel(Command.Ask.nameOf(cancel.id()));
            served.values().forEach(query -> query.cancelRead(cancel.id()));
        } else if (command instanceof Command.StopFollowing stop) {
            Optional.ofNullable(served.get(stop.query())).ifPresent(ServedQuery::stopFollowing);
        } else if (command instanceof Command.Describe describe) {
            describe(describe);
        } else {
            reload();
        }
    }

    private void cancel(String name) {
        if (asked.remove(name) != null) {
            answers.request(QueryRequest.drop(name));
        }
    }

    private void describe(Command.Describe describe) {
        String wanted = describe.query();
        tell(new Event.Described(
                describe.id(),
                Objects.requireNonNullElse(graphTime, Snapshots.INITIAL),
                settings.isLive() ? answers.lagMillis() : 0,
                served.entrySet().stream()
                        .filter(query -> wanted == null || query.getKey().equals(wanted))
                        .map(query -> query.getValue().state(wanted != null, settings.isLive()))
                        .toList()));
    }

    private void reload() {
        QueryCatalog catalog;
        try {
            catalog = settings.catalog().read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        topics.keepOnly(catalog.queries().values());
        for (String name :
                List.copyOf(Sets.difference(served.keySet(), catalog.queries().keySet()))) {
            Objects.requireNonNull(served.remove(name)).drop();
        }
        catalog.queries()
                .forEach((name, definition) -> Optional.ofNullable(served.get(name))
                        .ifPresentOrElse(
                                query -> query.redefine(definition),
                                () -> served.put(name, new ServedQuery(definition, answers, topics, this::tell))));
    }

    @Override
    public void obeyed(QueryRequest request, List<String> columns, boolean keepsRows) {
        ServedQuery query = served.get(request.name());
        if (query != null) {
            query.obeyed(request, columns, keepsRows);
        } else if (asked.computeIfPresent(request.name(), (name, ask) -> new Asked(ask.id(), columns)) == null
                && request.kind() != QueryRequest.Kind.DROP) {
            // A checkpoint has brought it back, and nobody wants it any more.
            answers.request(QueryRequest.drop(request.name()));
        }
    }

    @Override
    public void accept(String name, ResultMessage message) {
        ServedQuery query = served.get(name);
        Asked ask = asked.get(name);
        if (query != null) {
            query.accept(message);
        } else if (ask != null && message instanceof ResultMessage.Rows rows) {
            tell(new Event.Rows(ask.id(), ask.columns(), rows.rows()));
        } else if (ask != null && message instanceof ResultMessage.Failing failing) {
            cancel(name);
            tell(new Event.Answered(ask.id(), ask.columns(), null, failing.error()));
        } else if (ask != null) {
            asked.remove(name);
            tell(new Event.Answered(ask.id(), ask.columns(), message.time(), null));
        }
    }

    @Override
    public void graphReached(long snapshot) {
        if (graphTime == null) {
            tell(new Event.Loaded());
        }
        graphTime = snapshot;
    }

    private void tell(Event event) {
        if (server != null) {
            server.accept(event);
        }
    }

    @Override
    public byte[] checkpoint() throws IOException {
        return topics.checkpoint();
    }

    @Override
    public void close() {
        Endpoints.stopped(settings.id(), this);
        served.values().forEach(ServedQuery::close);
        if (server != null) {
            server.detached();
        }
    }
}
