package org.flinkcypher.jobs.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.jobs.serve.ask.Services;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.QueryState;

/** The server's figures in Prometheus's text format. A query's name has no character that a label would have to escape. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();

    private Metrics() {}

    static void answer(Call call, Services services, int subscribers) throws IOException {
        Event.Described job = services.continuous().describe(null);
        List<QueryState> queries = job.queries();
        Metrics metrics = new Metrics();
        metrics.add(
                "loaded",
                "1 while the job is in reach and has loaded the graph.",
                services.job().isLoaded() ? 1 : 0);
        metrics.add("lag_seconds", "How old the input is that the graph is known to reflect.", job.lagMillis() / 1e3);
        metrics.add("subscribers", "Open streams of changes.", subscribers);
        metrics.add(
                "one_off_queries_total",
                "One-off queries that were answered.",
                services.oneOff().answered());
        metrics.add(
                "query_current",
                "1 unless the query is starting or failing.",
                queries,
                query -> query.phase() == QueryState.Phase.CURRENT ? 1 : 0);
        metrics.add(
                "query_failing",
                "1 while the query is failing.",
                queries,
                query -> query.phase() == QueryState.Phase.FAILING ? 1 : 0);
        metrics.add(
                "query_failed_outputs",
                "Topics that are no longer written.",
                queries,
                query -> query.topicErrors().size());
        metrics.add(
                "query_lag_seconds",
                "How old the input is that the answer is known to reflect.",
                queries,
                query -> query.lagMillis() / 1e3);
        metrics.add("query_rows", "Rows in the answer.", queries, QueryState::rows);
        metrics.add("query_changes_total", "Rows that have come or gone.", queries, QueryState::changes);
        metrics.add(
                "query_work_seconds_total",
                "Time in the query's operators.",
                queries,
                query -> query.workMillis() / 1e3);
        metrics.add("query_state_bytes", "What the query's operators keep.", queries, QueryState::stateBytes);
        try (OutputStream out = call.respond(HttpStatus.OK_200, "text/plain; version=0.0.4; charset=utf-8")) {
            out.write(metrics.text.toString().getBytes(UTF_8));
        }
    }

    private void add(String name, String help, Number value) {
        String metric = begin(name, help);
        text.append(metric).append(' ').append(value).append('\n');
    }

    private void add(String name, String help, List<QueryState> queries, Function<QueryState, Number> value) {
        String metric = begin(name, help);
        queries.forEach(query -> text.append(metric)
                .append("{query=\"")
                .append(query.name())
                .append("\"} ")
                .append(value.apply(query))
                .append('\n'));
    }

    private String begin(String name, String help) {
        String metric = "flink_cypher_" + name;
        text.append("# HELP %s %s\n# TYPE %s %s\n"
                .formatted(metric, help, metric, name.endsWith("_total") ? "counter" : "gauge"));
        return metric;
    }
}
