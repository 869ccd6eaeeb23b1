package org.flinkcypher.jobs.serve.http;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.jobs.serve.ask.JobConnection;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;

/** Which call goes where. */
final class Routes implements AutoCloseable {
    private final Services services;
    private final int boltPort;
    private final RowPages pages;

    /** By path, in which {@code *} is a query's name, and by method. */
    private final Table<String, String, Route> routes = HashBasedTable.create();

    private interface Route {
        void answer(Call call) throws Exception;
    }

    Routes(Services services, int boltPort) {
        this.services = services;
        this.boltPort = boltPort;
        pages = new RowPages(services);
        QueryCalls queries = new QueryCalls(services.continuous());
        OneOffCalls oneOff = new OneOffCalls(services);
        ChangeStreams changes = new ChangeStreams(services);
        routes.put("queries", "GET", queries::list);
        routes.put("queries/*", "GET", call -> queries.show(call, name(call)));
        routes.put("queries/*", "PUT", call -> queries.put(call, name(call)));
        routes.put("queries/*", "DELETE", call -> queries.drop(call, name(call)));
        routes.put("queries/*/rows", "GET", call -> pages.answer(call, name(call)));
        routes.put("queries/*/changes", "GET", call -> changes.stream(call, name(call)));
        routes.put("queries/*/why", "POST", call -> oneOff.whyOfContinuous(call, name(call)));
        routes.put("query", "POST", oneOff::query);
        routes.put("why", "POST", oneOff::why);
        routes.put("schema", "GET", oneOff::schema);
        routes.put("health", "GET", this::health);
        routes.put("metrics", "GET", call -> Metrics.answer(call, services, changes.subscribers()));
        ConsoleFiles.paths().forEach(path -> routes.put(path, "GET", call -> ConsoleFiles.answer(call, path)));
    }

    void answer(Call call) throws Exception {
        List<String> path = new ArrayList<>(call.path());
        if (path.size() > 1 && path.get(0).equals("queries")) {
            path.set(1, "*");
        }
        Map<String, Route> methods = routes.row(String.join("/", path));
        Route route = methods.get(call.method());
        if (methods.isEmpty()) {
            throw new Refusal(Refusal.Reason.NOT_FOUND, "There is nothing at this path.");
        } else if (route == null) {
            String allowed = String.join(", ", new TreeSet<>(methods.keySet()));
            call.setHeader("Allow", allowed);
            throw new Refusal(Refusal.Reason.METHOD_NOT_ALLOWED, "This path takes " + allowed + ".");
        }
        route.answer(call);
    }

    private void health(Call call) throws IOException {
        if (!services.job().isLoaded()) {
            throw JobConnection.unavailable();
        }
        call.respond(HttpStatus.OK_200, json -> {
            json.writeStringField("status", "ready");
            json.writeNumberField("boltPort", boltPort);
        });
    }

    private static String name(Call call) {
        return call.path().get(1);
    }

    @Override
    public void close() {
        pages.close();
    }
}
