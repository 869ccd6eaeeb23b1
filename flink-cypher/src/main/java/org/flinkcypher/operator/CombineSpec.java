package org.flinkcypher.operator;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;

/** Merges identical rows before a shuffle, in bounded memory, and stands aside where few rows are identical. */
public record CombineSpec(int width) implements OperatorSpec {
    private static final int MOST_ROWS = 1 << 18;

    @Override
    public Operator create(OperatorContext context) {
        return new Operator() {
            private final Netting rows = new Netting(width);
            private long seen;
            private boolean worthwhile = true;

            @Override
            public void accept(int port, Batch changes) {
                if (!worthwhile) {
                    context.emit(changes);
                    return;
                }
                rows.add(changes);
                seen += changes.size();
                if (rows.size() >= MOST_ROWS) {
                    worthwhile = seen >= 2L * rows.size();
                    drain();
                }
            }

            @Override
            public void endSnapshot() {
                drain();
                worthwhile = true;
            }

            @Override
            public void suspend() {
                drain();
            }

            private void drain() {
                rows.drain(context::emit);
                seen = 0;
            }
        };
    }
}
