package org.flinkcypher.operator.aggregate;

import java.util.PriorityQueue;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Ordering;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows that cannot be among the first {@code count} of all, judged by one sort key and the rows seen so far. Rows
 * that tie with the last of those pass, so the operator that ranks them later finds all it needs. It is for a single
 * snapshot, and lets everything pass where rows may be taken back or the count is large.
 */
public record CutoffSpec(SortColumn key, long count) implements OperatorSpec {
    /** Bounds what it keeps on the heap. It forgets that at a restore, and then merely lets more rows pass. */
    private static final int MOST_LEADERS = 1 << 14;

    private record Leader(@Nullable Object value, long weight) {}

    @Override
    public Operator create(OperatorContext context) {
        return context.mayRetract() || count > MOST_LEADERS
                ? (port, changes) -> context.emit(changes)
                : new Cutoff(this, context);
    }

    private static final class Cutoff implements Operator {
        private final CutoffSpec spec;
        private final OperatorContext context;
        private final int sign;

        /** The least values that together reach the count, the last of them on top. */
        private final PriorityQueue<Leader> leaders;

        private long weight;
        private @Nullable Leader last;

        Cutoff(CutoffSpec spec, OperatorContext context) {
            this.spec = spec;
            this.context = context;
            sign = spec.key().descending() ? -1 : 1;
            leaders =
                    new PriorityQueue<>((a, b) -> sign * Integer.signum(Ordering.ORDER.compare(b.value(), a.value())));
        }

        @Override
        public void accept(int port, Batch changes) {
            Column keys = changes.column(spec.key().column());
            int[] kept = new int[changes.size()];
            int candidates = 0;
            for (int row = 0; row < changes.size(); row++) {
                int order = compareWithLast(keys, row);
                if (order < 0) {
                    lead(new Leader(keys.get(row), Math.min(changes.weight(row), spec.count())));
                }
                kept[candidates] = row;
                candidates += order <= 0 ? 1 : 0;
            }
            int count = 0;
            for (int i = 0; i < candidates; i++) {
                kept[count] = kept[i];
                count += compareWithLast(keys, kept[i]) <= 0 ? 1 : 0;
            }
            context.emit(count == changes.size() ? changes : changes.gather(kept, count));
        }

        private int compareWithLast(Column keys, int row) {
            if (last == null) {
                return -1;
            } else if (keys.tag(row) == Column.INTEGER && last.value() instanceof Long bound) {
                return sign * Long.compare(keys.bits(row), bound);
            }
            return sign * Integer.signum(Ordering.ORDER.compare(keys.get(row), last.value()));
        }

        private void lead(Leader leader) {
            leaders.add(leader);
            weight += leader.weight();
            while (weight - leaders.element().weight() >= spec.count()) {
                weight -= leaders.remove().weight();
            }
            last = weight >= spec.count() ? leaders.element() : null;
        }
    }
}
