package org.flinkcypher.jobs.serve.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.serve.ask.ContinuousQueries;
import org.flinkcypher.jobs.serve.ask.ContinuousQueries.WantedOutput;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.flinkcypher.jobs.serve.link.Event;
import org.flinkcypher.jobs.serve.link.QueryState;

/** The calls that add, describe and drop continuous queries. */
record QueryCalls(ContinuousQueries queries) {
    void list(Call call) throws IOException {
        Event.Described job = queries.describe(null);
        Map<String, QueryState> states = Maps.uniqueIndex(job.queries(), QueryState::name);
        call.respond(HttpStatus.OK_200, json -> {
            Json.writeTime(json, job.time());
            json.writeNumberField("lagMillis", job.lagMillis());
            json.writeArrayFieldStart("queries");
            for (Definition query : queries.all()) {
                json.writeStartObject();
                write(json, query, states.getOrDefault(query.name(), QueryState.unheardOf(query.name())));
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    void show(Call call, String name) throws IOException {
        Definition query = queries.get(name);
        QueryState state = stateOf(name);
        ResultSchema schema = queries.schemaOf(query);
        call.respond(HttpStatus.OK_200, json -> {
            write(json, query, state);
            Json.writeField(
                    json,
                    "order",
                    schema.sortKeys().stream()
                            .map(key -> Map.of(
                                    "column", schema.columns().get(key.column()), "descending", key.descending()))
                            .toList());
            json.writeStringField("plan", state.plan());
        });
    }

    void put(Call call, String name) throws Exception {
        RequestBody body = call.body().allow("query", "parameters", "outputs");
        List<WantedOutput> outputs = body.has("outputs")
                ? body.objects("outputs").stream().map(QueryCalls::output).toList()
                : null;
        boolean isNew = queries.put(name, body.text("query"), body.object("parameters"), outputs);
        Definition query = queries.get(name);
        LiveGraph.Checked checked = queries.check(query);
        call.respond(isNew ? HttpStatus.CREATED_201 : HttpStatus.OK_200, json -> {
            json.writeStringField("name", name);
            Json.writeField(json, "columns", checked.schema().columns());
            Json.writeField(json, "warnings", checked.warnings());
        });
    }

    void drop(Call call, String name) throws IOException {
        queries.drop(name);
        call.respond(HttpStatus.OK_200, json -> json.writeStringField("name", name));
    }

    private QueryState stateOf(String name) {
        return queries.describe(name).queries().stream().findAny().orElseGet(() -> QueryState.unheardOf(name));
    }

    private static WantedOutput output(RequestBody output) {
        output.allow("topic", "key", "alert", "clears", "append");
        return new WantedOutput(
                new OutputChoice(
                        output.text("topic"), output.texts("key"), output.texts("alert"), output.flag("clears")),
                output.flag("append"));
    }

    private static void write(JsonGenerator json, Definition query, QueryState state) throws IOException {
        json.writeStringField("name", query.name());
        json.writeStringField("query", query.text());
        Json.writeField(json, "parameters", query.parameters());
        json.writeStringField("state", state.phase().toString());
        Json.writeTime(json, state.time());
        QueryError error = state.error();
        if (error != null) {
            Json.writeError(json, new Refusal(Refusal.Reason.QUERY, error));
        }
        json.writeNumberField("rowCount", state.rows());
        json.writeNumberField("changeCount", state.changes());
        json.writeNumberField("changesPerSecond", state.changesPerSecond());
        json.writeNumberField("lagMillis", state.lagMillis());
        json.writeNumberField("workMillis", state.workMillis());
        json.writeNumberField("stateBytes", state.stateBytes());
        json.writeArrayFieldStart("outputs");
        for (Definition.Topic topic : query.topics()) {
            OutputChoice choice = topic.choice();
            json.writeStartObject();
            json.writeStringField("topic", choice.place());
            Json.writeField(json, "key", choice.key());
            Json.writeField(json, "alert", choice.alert());
            json.writeBooleanField("clears", choice.clears());
            if (state.topicErrors().containsKey(choice.place())) {
                json.writeStringField("error", state.topicErrors().get(choice.place()));
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
