package org.flinkcypher.operator;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.NettingBuffer;

/** Merges a snapshot's identical rows into one with their weight. They arrive partitioned by the first column. */
public record MergeSpec(int width) implements OperatorSpec {
    @Override
    public Operator create(OperatorContext context) {
        NettingBuffer rows = new NettingBuffer(
                context.state(),
                () -> context.stateName("rows"),
                width,
                batch -> batch.column(0).bits());
        rows.restore();
        return new Operator() {
            @Override
            public void accept(int port, Batch changes) {
                rows.add(changes);
            }

            @Override
            public void suspend() {
                rows.spill();
            }

            @Override
            public void endSnapshot() {
                rows.drain(context::emit);
            }
        };
    }
}
