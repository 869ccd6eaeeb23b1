package org.flinkcypher.jobs.serve.ask;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.kafka.AllowedTopics;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.catalog.CatalogFolder;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.flinkcypher.jobs.serve.catalog.QueryCatalog;
import org.flinkcypher.jobs.serve.job.TopicFeed;
import org.flinkcypher.jobs.serve.link.Command;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.QueryState;
import org.jspecify.annotations.Nullable;

/** Adds, replaces and drops continuous queries. A change is in the catalog's folder before the job or the caller hears of it. */
public final class ContinuousQueries {
    private static final int MOST_QUERIES = 1000;
    private static final int MOST_OUTPUTS = 16;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.\\- ]{0,99}");
    private static final Duration STATE_WAIT = Duration.ofSeconds(10);

    private final LiveGraph graph;
    private final CatalogFolder folder;
    private final JobConnection job;
    private final @Nullable AllowedTopics topics;
    private volatile QueryCatalog catalog;

    /** Each read wants its query's order. */
    private final LoadingCache<Definition, ResultSchema> schemas = CacheBuilder.newBuilder()
            .weakKeys()
            .build(CacheLoader.from(query -> check(query).schema()));

    /** @param append whether it may begin in a topic that has had other rows */
    public record WantedOutput(OutputChoice choice, boolean append) {}

    /** @param topics null if the server may write none */
    public ContinuousQueries(LiveGraph graph, CatalogFolder folder, JobConnection job, @Nullable AllowedTopics topics)
            throws IOException {
        this.graph = graph;
        this.folder = folder;
        this.job = job;
        this.topics = topics;
        catalog = folder.read();
        for (Definition query : catalog.queries().values()) {
            for (Definition.Topic topic : query.topics()) {
                if (topics == null || !topics.allows(topic.choice().place())) {
                    throw new UsageException("The stored query " + query.name() + " writes to the topic "
                            + topic.choice().place()
                            + ", which --topics does not allow. Allow it until that query is dropped or replaced.");
                }
            }
        }
    }

    public Collection<Definition> all() {
        return catalog.queries().values();
    }

    public Optional<Definition> find(String name) {
        return Optional.ofNullable(catalog.queries().get(name));
    }

    public Definition get(String name) {
        return find(name).orElseThrow(() -> Refusal.unknownQuery(name));
    }

    /** Without columns for a stored query that no longer fits the graph. The job refuses it too, and says why. */
    public ResultSchema schemaOf(Definition query) {
        try {
            return schemas.getUnchecked(query);
        } catch (UncheckedExecutionException refused) {
            return ResultSchema.untyped(query.name(), List.of());
        }
    }

    public LiveGraph.Checked check(Definition query) {
        return graph.check(query.request());
    }

    /**
     * Returns whether the name is new.
     *
     * @param outputs null to keep those that the query has
     */
    public synchronized boolean put(
            String name, String text, Map<String, Object> parameters, @Nullable List<WantedOutput> outputs)
            throws Exception {
        if (!NAME.matcher(name).matches()) {
            throw new UsageException(
                    "A query's name has up to 100 letters, digits, spaces and the signs _ . - and starts with a letter, a digit or _.");
        }
        Definition before = catalog.queries().get(name);
        if (before == null && catalog.queries().size() >= MOST_QUERIES) {
            throw new Refusal(Refusal.Reason.TOO_MANY, "A server has at most " + MOST_QUERIES + " continuous queries.");
        }
        long next = catalog.revision() + 1;
        // One that fails gets another chance, since the job may have ended it for lack of memory.
        long revision = before != null
                        && before.text().equals(text)
                        && before.parameters().equals(parameters)
                        && !isFailing(name)
                ? before.revision()
                : next;
        List<String> columns = check(new Definition(name, text, parameters, revision, List.of()))
                .schema()
                .columns();
        List<Definition.Topic> kept = before == null ? List.of() : before.topics();
        Definition query =
                new Definition(name, text, parameters, revision, outputs == null ? kept : topics(outputs, kept, next));
        for (Definition.Topic topic : query.topics()) {
            var unused = new TopicFeed(name, columns, topic.choice(), topic.revision()).rule();
            if (before != null
                    && kept.contains(topic)
                    && !schemaOf(before).columns().equals(columns)) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT,
                        "The topic " + topic.choice().place() + " has rows with other columns."
                                + " Give the query another topic.");
            }
        }
        if (!query.equals(before)) {
            store(catalog.with(query));
        }
        return before == null;
    }

    private List<Definition.Topic> topics(List<WantedOutput> outputs, List<Definition.Topic> kept, long revision)
            throws Exception {
        if (outputs.size() > MOST_OUTPUTS
                || outputs.stream()
                                .map(output -> output.choice().place())
                                .distinct()
                                .count()
                        < outputs.size()) {
            throw new UsageException("A query has at most " + MOST_OUTPUTS + " outputs, each with a topic of its own.");
        }
        List<Definition.Topic> all = new ArrayList<>();
        for (WantedOutput output : outputs) {
            Optional<Definition.Topic> same = kept.stream()
                    .filter(topic -> topic.choice().equals(output.choice()))
                    .findAny();
            if (same.isEmpty()) {
                admit(output, kept);
            }
            all.add(same.orElseGet(() -> new Definition.Topic(output.choice(), revision)));
        }
        return all;
    }

    private void admit(WantedOutput output, List<Definition.Topic> own) throws Exception {
        String name = output.choice().place();
        if (topics == null || !topics.allows(name)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "The server's option --topics does not allow that topic.");
        }
        for (Definition other : all()) {
            if (other.topics().stream()
                    .anyMatch(topic -> topic.choice().place().equals(name) && !own.contains(topic))) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT, "The query " + other.name() + " writes to the topic " + name + ".");
            }
        }
        if (!output.append() && catalog.usedTopics().contains(name)) {
            throw AllowedTopics.used(name);
        }
        topics.admit(output.choice(), output.append());
    }

    public synchronized void drop(String name) throws IOException {
        store(catalog.without(get(name).name()));
    }

    private void store(QueryCatalog next) throws IOException {
        folder.write(next);
        catalog = next;
        job.tell(new Command.Reload());
    }

    private boolean isFailing(String name) {
        return describe(name).queries().stream().anyMatch(state -> state.phase() == QueryState.Phase.FAILING);
    }

    /** @param only a query to describe alone, with its plan */
    public Event.Described describe(@Nullable String only) {
        return job.isAttached()
                ? (Event.Described) job.call(
                        id -> new Command.Describe(id, only), new Patience(STATE_WAIT, () -> false), reply -> {})
                : new Event.Described(0, Snapshots.INITIAL, 0, List.of());
    }
}
