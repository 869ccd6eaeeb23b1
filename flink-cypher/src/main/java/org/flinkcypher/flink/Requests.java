package org.flinkcypher.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.change.QueryRequest;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.store.Memos;
import org.flinkcypher.store.StoreMessage.Request;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Has one worker obey the requests to a running job, and tell the result of each. A checkpoint holds the requests that
 * still stand but none of their plans' state, so after a restore they are obeyed again.
 */
final class Requests {
    private final RequestPlanner planner;
    private final Worker worker;
    private final Host host;

    /** By number, those that have yet to be obeyed. */
    private final NavigableMap<Integer, Request> waiting = new TreeMap<>();

    /** By name, the last that was obeyed, unless it left no plan. */
    private final Map<String, Request> obeyed = new HashMap<>();

    Requests(RequestPlanner planner, Worker worker, Host host) {
        this.planner = planner;
        this.worker = worker;
        this.host = host;
    }

    void accept(Request request) {
        waiting.put(request.number(), request);
        worker.atSnapshot(request.snapshot(), snapshot -> obey(request, snapshot));
    }

    byte[] checkpoint() {
        forgetAnswered();
        NavigableMap<Integer, Request> standing = new TreeMap<>(waiting);
        obeyed.values().forEach(request -> standing.put(request.number(), request));
        return Memos.encode(standing.values(), (all, out) -> Memos.writeList(all, Request::write, out));
    }

    /** Takes any one worker's memo, since all are the same. */
    void restore(byte[] memo) {
        Memos.decode(memo, in -> Memos.readList(Request::read, in)).forEach(this::accept);
    }

    /** Null for a packet that is no notice. Its snapshot is the one at which it was obeyed. */
    static @Nullable Request noticeIn(ResultPacket packet) {
        if (packet.parts().size() != 1 || packet.parts().get(0).target() != ResultPacket.Part.REQUEST) {
            return null;
        }
        ResultPacket.Part notice = packet.parts().get(0);
        return new Request(
                packet.plan(), notice.time(), QueryRequest.of(notice.rows().row(0)));
    }

    private void obey(Request request, long snapshot) {
        QueryRequest query = request.query();
        waiting.remove(request.number());
        forgetAnswered();
        Request replaced = obeyed.remove(query.name());
        if (replaced != null) {
            worker.drop(replaced.number());
        }
        tellResult(request, snapshot);
        if (query.kind() != QueryRequest.Kind.DROP) {
            try {
                worker.install(
                        request.number(), planner.plan(query, snapshot), query.kind() == QueryRequest.Kind.FOLLOW);
                obeyed.put(query.name(), request);
            } catch (QueryException refused) {
                // The result meets the same error, and reports it.
            }
        }
    }

    private void forgetAnswered() {
        obeyed.values().removeIf(request -> !worker.isInstalled(request.number()));
    }

    /** The notice comes behind all that this worker sends of the replaced plan, and before all of the new one. */
    private void tellResult(Request request, long snapshot) {
        List<Object> values = request.query().toValue();
        BatchBuilder row = new BatchBuilder(values.size());
        row.addValues(values, 1);
        List<ResultPacket.Part> notice =
                List.of(new ResultPacket.Part(snapshot, ResultPacket.Part.REQUEST, row.build()));
        Host.Placement own = host.placement();
        for (int subtask = 0; subtask < own.results(); subtask++) {
            host.send(new ResultPacket(
                    subtask, own.results(), own.worker(), own.workers(), request.number(), notice, null));
        }
    }
}
