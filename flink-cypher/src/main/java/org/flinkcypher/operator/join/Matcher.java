package org.flinkcypher.operator.join;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.flinkcypher.expression.BatchPredicate;
import org.flinkcypher.expression.FailureListener;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.FailedRows;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** The inner join: every pair of a left and a right row that has the same keys and meets the condition. */
final class Matcher implements Combination {
    private final OperatorContext context;
    private final boolean dealsOut;
    private final Pairing fromLeft;
    private final Pairing fromRight;
    private final @Nullable BatchPredicate condition;

    /** The pairs hold the outputs first, then what only the condition reads. */
    private final int[] outputs;

    /** The spec's number for each column of the pairs. */
    private final int[] wanted;

    Matcher(JoinSpec spec, OperatorContext context) {
        this.context = context;
        dealsOut = context.canDealOut();
        IntArrayList places = new IntArrayList();
        outputs = new int[spec.outputs().size()];
        Arrays.setAll(outputs, i -> placeOf(spec.outputs().get(i), places));
        for (int column : Layout.columnsRead(List.of(spec.condition()))) {
            placeOf(column, places);
        }
        wanted = places.toArray();
        int keyCount = spec.keys().count();
        // An outer join's condition may raise errors, and a range has been searched already.
        Sieve sieve = spec.kind() == JoinSpec.Kind.INNER && spec.range() == null ? Sieve.of(spec) : Sieve.NONE;
        fromLeft = new Pairing(wanted, keyCount, 0, spec.leftWidth(), spec.leftWidth(), sieve);
        fromRight = new Pairing(wanted, keyCount, spec.leftWidth(), spec.rightWidth(), 0);
        condition = spec.condition().equals(Expression.TRUE)
                ? null
                : BatchPredicate.compile(spec.condition(), Layout.of(wanted));
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        emitAll(fromLeft, changes, right);
    }

    @Override
    public void rightChanged(List<Batch> changes, Side left, Side right) {
        changes.forEach(batch -> emitPairs(batch, left));
    }

    @Override
    public void emitPairs(Batch rightChanges, Side left) {
        emitAll(fromRight, rightChanges, left);
    }

    /** As {@link #leftChanged}, and tells which rows found a match. */
    boolean[] emitAndMark(Batch changes, Side right) {
        boolean[] matched = new boolean[changes.size()];
        fromLeft.pair(changes, right, (pairs, rows) -> emit(pairs, rows, matched));
        return matched;
    }

    /** Tells which rows have a match. It raises no error: a pair does that when it is emitted. */
    boolean[] mark(Batch rows, Side right) {
        boolean[] matched = new boolean[rows.size()];
        fromLeft.pair(rows, right, (pairs, probeRows) -> passing(pairs, probeRows, matched, (row, error) -> {}));
        return matched;
    }

    private static int placeOf(int column, IntArrayList places) {
        if (!places.contains(column)) {
            places.add(column);
        }
        return places.indexOf(column);
    }

    private void emitAll(Pairing pairing, Batch probes, Side side) {
        IntArrayList atHubs = dealsOut ? new IntArrayList(0) : null;
        pairing.pair(probes, side, (pairs, rows) -> emit(pairs, rows, null), atHubs);
        if (atHubs != null && !atHubs.isEmpty()) {
            Batch rest = pairing.hubBlocks(context)
                    .dealOut(
                            probes.gather(atHubs.buffer, atHubs.size()),
                            (probe, out) -> pairing.pair(probe, side, (pairs, rows) -> out.accept(pairs)));
            pairing.pair(rest, side, (pairs, rows) -> emit(pairs, rows, null));
        }
    }

    private void emit(Batch pairs, int[] probeRows, boolean @Nullable [] matched) {
        context.emit(passing(pairs, probeRows, matched, new FailedRows(context, pairs, row -> numbered(pairs, row))));
    }

    private List<Object> numbered(Batch pairs, int row) {
        Object[] values = new Object[IntStream.of(wanted).max().orElse(-1) + 1];
        for (int column = 0; column < wanted.length; column++) {
            values[wanted[column]] = pairs.column(column).get(row);
        }
        return Arrays.asList(values);
    }

    private Batch passing(Batch pairs, int[] probeRows, boolean @Nullable [] matched, FailureListener failures) {
        context.checkCancelled();
        int[] passed = condition == null ? null : new int[pairs.size()];
        int count = condition == null || passed == null ? pairs.size() : condition.select(pairs, passed, failures);
        if (matched != null) {
            for (int i = 0; i < count; i++) {
                matched[probeRows[passed == null ? i : passed[i]]] = true;
            }
        }
        Batch out = pairs.select(outputs);
        return passed == null || count == pairs.size() ? out : out.gather(passed, count);
    }
}
