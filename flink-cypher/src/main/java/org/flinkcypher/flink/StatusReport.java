package org.flinkcypher.flink;

import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.SimpleAccumulator;
import org.apache.flink.metrics.Gauge;
import org.flinkcypher.graph.change.QueryStatus;

/**
 * Shows one query's status outside the job: as the gauge {@code failing}, and as an accumulator, which reaches a client
 * also when the job has ended.
 */
final class StatusReport implements Gauge<Long>, SimpleAccumulator<QueryStatus>, QueryStatus.Source {
    private static final long serialVersionUID = 1L;

    private volatile QueryStatus status;

    StatusReport(QueryStatus status) {
        this.status = status;
    }

    @Override
    public QueryStatus status() {
        return status;
    }

    @Override
    public Long getValue() {
        return status.failing() ? 1L : 0L;
    }

    @Override
    public void add(QueryStatus next) {
        status = next;
    }

    @Override
    public QueryStatus getLocalValue() {
        return status;
    }

    @Override
    public void resetLocal() {
        status = QueryStatus.sound(status.query());
    }

    /** Only one subtask reports on a query, unless two jobs in one environment both have a query of that name. */
    @Override
    public void merge(Accumulator<QueryStatus, QueryStatus> other) {
        if (!status.failing()) {
            status = other.getLocalValue();
        }
    }

    @Override
    public StatusReport clone() {
        return new StatusReport(status);
    }
}
