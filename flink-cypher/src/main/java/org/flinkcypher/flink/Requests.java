package org.flinkcypher.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.store.MetadataCodec;
import org.flinkcypher.store.StoreMessage.Request;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Installation;
import org.flinkcypher.worker.Worker;

/**
 * Has one worker obey the requests to a running job, and tell the result of each. A checkpoint holds the requests that still
 * stand but none of their plans' state, so after a restore they are obeyed again.
 */
final class Requests {
    private final RequestPlanner planner;
    private final Worker worker;
    private final Host host;

    /** By number, those that have yet to be obeyed. */
    private final NavigableMap<Integer, Request> waiting = new TreeMap<>();

    /** By name, the last that was obeyed, unless it is over. */
    private final Map<String, Request> obeyed = new HashMap<>();

    /** By name, the last that came, if it was to follow a query. Unlike the others, this is the same in all workers. */
    private final Map<String, QueryRequest> followed = new HashMap<>();

    Requests(RequestPlanner planner, Worker worker, Host host) {
        this.planner = planner;
        this.worker = worker;
        this.host = host;
    }

    void accept(Request request) {
        QueryRequest query = request.query();
        QueryRequest before = query.kind() == QueryRequest.Kind.FOLLOW
                ? followed.put(query.name(), query)
                : followed.remove(query.name());
        if (query.equals(before)) {
            return;
        }
        Request replaced = obeyed.get(query.name());
        if (replaced != null && worker.waitsForLaterPlans()) {
            // It may be the plan that keeps the worker from ever getting to this request's snapshot.
            worker.drop(replaced.number());
        }
        waiting.put(request.number(), request);
        worker.atSnapshot(request.snapshot(), snapshot -> obey(request, snapshot));
    }

    byte[] checkpoint() {
        forgetAnswered();
        NavigableMap<Integer, Request> standing = new TreeMap<>(waiting);
        obeyed.values().forEach(request -> standing.put(request.number(), request));
        // The snapshots that these name are gone after a restore, and the workers need not agree on which have ended.
        standing.values()
                .removeIf(request -> request.query().kind() == QueryRequest.Kind.HOLD
                        || request.query().terms().snapshot() != OneOff.NEWEST);
        standing.keySet().removeIf(worker::hasAnswered);
        return MetadataCodec.encode(standing.values(), (all, out) -> MetadataCodec.writeList(all, Request::write, out));
    }

    /** Takes the metadata of all workers. A one-off query stands if any of them has yet to send its share of the answer. */
    void restore(List<byte[]> allMetadata) {
        NavigableMap<Integer, Request> standing = new TreeMap<>();
        for (byte[] metadata : allMetadata) {
            MetadataCodec.decode(metadata, in -> MetadataCodec.readList(Request::read, in))
                    .forEach(request -> standing.put(request.number(), request));
        }
        standing.values().forEach(this::accept);
    }

    private void obey(Request request, long present) {
        QueryRequest query = request.query();
        waiting.remove(request.number());
        forgetAnswered();
        Request replaced = obeyed.remove(query.name());
        if (replaced != null) {
            worker.drop(replaced.number());
        }
        long snapshot = Math.min(present, query.terms().snapshot());
        host.report(request.number(), new PlanReport.Obeyed(query, snapshot));
        if (query.kind() != QueryRequest.Kind.DROP) {
            obeyed.put(query.name(), request);
        }
        if (query.kind() == QueryRequest.Kind.HOLD) {
            worker.hold(request.number());
        } else if (query.hasQuery()) {
            try {
                worker.install(new Installation(
                        request.number(),
                        planner.plan(query, snapshot),
                        query.kind() == QueryRequest.Kind.FOLLOW,
                        snapshot,
                        query.terms().mostBytes()));
            } catch (QueryException refused) {
                // The result meets the same error, and reports it.
            }
        }
    }

    private void forgetAnswered() {
        obeyed.values()
                .removeIf(request ->
                        request.query().kind() != QueryRequest.Kind.FOLLOW && !worker.isInstalled(request.number()));
    }
}
