package org.flinkcypher.dataflow;

import java.util.List;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/** What a worker tells the result about a plan that was installed while the job runs, besides its rows. */
public sealed interface PlanReport {
    /** It comes behind all that this worker sends of the plan that the request replaces, and before all of the new one. */
    record Obeyed(QueryRequest request, long snapshot) implements PlanReport {}

    /** The worker has ended the plan. */
    record Aborted(QueryError error) implements PlanReport {}

    /** For each step, the rows that it has emitted and its time so far. */
    record Figures(List<Long> rows, List<Long> nanos, long stateBytes) implements PlanReport {}

    default ResultPacket.Part toPart() {
        List<Object> values;
        if (this instanceof Obeyed obeyed) {
            values = List.of("obeyed", obeyed.request().toValue(), obeyed.snapshot());
        } else if (this instanceof Figures figures) {
            values = List.of("figures", figures.rows(), figures.nanos(), figures.stateBytes());
        } else {
            values = List.of("aborted", ((Aborted) this).error().toValue());
        }
        BatchBuilder row = new BatchBuilder(values.size());
        row.addValues(values, 1);
        return new ResultPacket.Part(Snapshots.INITIAL, ResultPacket.Part.REPORT, row.build());
    }

    /** Null for a packet of rows or progress. */
    @SuppressWarnings("unchecked")
    static @Nullable PlanReport in(ResultPacket packet) {
        if (packet.parts().size() != 1 || packet.parts().get(0).target() != ResultPacket.Part.REPORT) {
            return null;
        }
        List<Object> values = packet.parts().get(0).rows().row(0);
        return switch ((String) values.get(0)) {
            case "obeyed" -> new Obeyed(QueryRequest.of(values.get(1)), (Long) values.get(2));
            case "figures" -> new Figures((List<Long>) values.get(1), (List<Long>) values.get(2), (Long) values.get(3));
            default -> new Aborted(QueryError.of(values.get(1)));
        };
    }
}
