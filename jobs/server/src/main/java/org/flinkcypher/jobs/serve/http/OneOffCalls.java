package org.flinkcypher.jobs.serve.http;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.jobs.serve.ask.Answer;
import org.flinkcypher.jobs.serve.ask.GraphSummary;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Patience;
import org.flinkcypher.jobs.serve.ask.Services;
import org.flinkcypher.jobs.serve.ask.Why;
import org.flinkcypher.state.column.Batch;

/** The calls that one-off queries answer. */
record OneOffCalls(Services services) {
    void query(Call call) throws IOException {
        RequestBody body = call.body().allow("query", "parameters", "timeoutMillis");
        Answer answer =
                services.oneOff().alone().run(body.text("query"), body.object("parameters"), patience(call, body));
        call.respond(HttpStatus.OK_200, json -> {
            Json.writeTime(json, answer.time());
            Json.writeField(json, "columns", answer.columns());
            if (!answer.warnings().isEmpty()) {
                Json.writeField(json, "warnings", answer.warnings());
            }
            if (answer.plan() != null) {
                json.writeStringField("plan", answer.plan());
            }
            json.writeArrayFieldStart("rows");
            for (Batch rows : answer.rows()) {
                Json.writeRows(json, answer.columns(), rows);
            }
        });
    }

    void why(Call call) throws IOException {
        RequestBody body = call.body().allow("query", "parameters", "row", "timeoutMillis");
        respond(
                call,
                why().ofOneOff(
                                body.text("query"),
                                body.object("parameters"),
                                body.object("row"),
                                patience(call, body)));
    }

    void whyOfContinuous(Call call, String name) throws IOException {
        RequestBody body = call.body().allow("row", "timeoutMillis");
        respond(call, why().ofContinuous(services.continuous().get(name), body.object("row"), patience(call, body)));
    }

    void schema(Call call) throws IOException {
        GraphSummary summary = services.oneOff().summary();
        call.respond(HttpStatus.OK_200, json -> {
            Json.writeField(json, "labels", described(summary.labels()));
            Json.writeField(json, "types", described(summary.types()));
            Json.writeField(
                    json,
                    "links",
                    summary.links().stream()
                            .map(link -> Map.of("from", link.from(), "type", link.type(), "to", link.to()))
                            .toList());
        });
    }

    private static List<Map<String, Object>> described(Map<String, GraphSummary.Group> groups) {
        return groups.entrySet().stream()
                .map(group -> Map.<String, Object>of(
                        "name",
                        group.getKey(),
                        "count",
                        group.getValue().count(),
                        "properties",
                        group.getValue().properties()))
                .toList();
    }

    private static void respond(Call call, Why.Matches matches) throws IOException {
        call.respond(HttpStatus.OK_200, json -> {
            Json.writeTime(json, matches.time());
            json.writeObjectFieldStart("row");
            for (Map.Entry<String, Object> cell : matches.row().entrySet()) {
                Json.writeField(json, cell.getKey(), cell.getValue());
            }
            json.writeEndObject();
            Json.writeField(json, "nodes", matches.nodes());
            Json.writeField(json, "relationships", matches.relationships());
        });
    }

    private Why why() {
        return new Why(services.oneOff(), services.current());
    }

    private Patience patience(Call call, RequestBody body) {
        return services.oneOff().patience(body.millis("timeoutMillis"), call::isAbandoned);
    }
}
