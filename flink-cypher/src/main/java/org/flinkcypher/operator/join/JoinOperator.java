package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.join.JoinSpec.Timing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.RowBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a join of left rows L and right rows R current. In each snapshot:
 *
 * <pre>
 * dOut = (f(L_before, R_after) - f(L_before, R_before)) + f(dL, R_after)
 * </pre>
 *
 * <p>A leaving row can so meet an arriving one, but that pair comes once with each sign and cancels, as does any error
 * that it raises.
 *
 * <p>It has no state of its own: a side is in an index, which other joins may read too, or it streams past the other
 * side's. In the initial snapshot the side that streams, or else the left one, probes the other once that is whole.
 */
final class JoinOperator implements Operator {
    private static final int LEFT = 0;
    private static final int RIGHT = 1;

    /** Where the right rows of an outer join stream, an index of their keys alone. */
    private static final int DEGREES = 2;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final Combination combination;
    private final @Nullable Side left;
    private final @Nullable Side right;
    private final @Nullable Side degrees;
    private final EarlyRows early;

    /** Streamed left rows that wait for the snapshot's changes on the right. */
    private final RowBuffer waiting;

    private final int[] route;

    JoinOperator(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        Combination whole = switch (spec.kind()) {
            case INNER -> new Matcher(spec, context);
            case OUTER -> new OuterMatcher(spec, context);
            case LIST -> new Lister(spec, context);
            case NARROW -> new Narrower(spec, context);
            case INTERSECT -> new Intersector(spec, context);
            case EXISTS, DEGREE, NEIGHBOURS, MEETS -> new Summariser(spec, context);
        };
        KeyRange range = spec.range();
        combination = range == null ? whole : new RangeSearch(spec, range, whole);
        left = side(spec.left(), LEFT);
        right = side(spec.right(), RIGHT);
        degrees = right == null && spec.kind() == JoinSpec.Kind.OUTER
                ? Side.whole(spec.keys(), spec.keys().count(), context.index(DEGREES))
                : null;
        route = Routing.indexes(spec.keys().route());
        early = new EarlyRows(context, route, right == null ? spec.rightWidth() : spec.leftWidth(), this::probe);
        waiting = RowBuffer.inPassing(context.state(), context.stateName("waiting"), spec.leftWidth());
    }

    private @Nullable Side side(JoinSpec.Access access, int port) {
        List<Integer> columns = access.columns();
        return columns == null ? null : new Side(spec.keys(), columns, context.index(port), context.indexedSince(port));
    }

    @Override
    public void accept(int port, Batch changes) {
        if (port == LEFT && left != null) {
            passRowsWithoutId(changes);
        } else if (port == DEGREES || (port == RIGHT && right != null)) {
            // They are read from the index.
        } else if (context.time() == Snapshots.INITIAL) {
            early.accept(changes);
        } else if (port == LEFT && spec.right().changing() && spec.timing() != Timing.BEFORE) {
            waiting.add(changes.keys(route), changes);
        } else {
            probe(changes);
        }
    }

    @Override
    public void endInput(int port) {
        if (port == (right == null ? LEFT : RIGHT)) {
            early.indexIsWhole();
        }
    }

    @Override
    public boolean loadSome() {
        if (early.releaseSome()) {
            return true;
        } else if (left == null || (right == null && degrees == null)) {
            return false;
        }
        int shard = context.nextShard(left.index());
        if (shard >= 0) {
            now(left).scan(shard, this::loadLeft);
        }
        return shard >= 0;
    }

    @Override
    public void suspend() {
        early.suspend();
    }

    @Override
    public void endSnapshot() {
        if (context.time() == Snapshots.INITIAL) {
            return;
        } else if (left == null) {
            waiting.drain((keys, rows) -> probe(rows));
            return;
        }
        Side leftBefore = now(left).before();
        if (right != null) {
            Side rightAfter = now(right);
            changesOf(right, spec.right(), changes -> combination.rightChanged(changes, leftBefore, rightAfter));
            changesOf(left, spec.left(), changes -> combination.leftChanged(changes, rightAfter));
        } else if (degrees != null) {
            Side after = now(degrees);
            after.changes(changes -> ((OuterMatcher) combination).degreesChanged(changes, leftBefore, after));
        }
    }

    /** Joins rows of the side that streams. */
    private void probe(Batch rows) {
        if (right != null) {
            combination.leftChanged(
                    rows, spec.timing() == Timing.BEFORE ? now(right).before() : now(right));
        } else {
            combination.emitPairs(rows, now(Objects.requireNonNull(left)));
        }
    }

    private void loadLeft(Batch rows) {
        if (degrees != null) {
            ((OuterMatcher) combination).emitUnmatched(rows, now(degrees));
        } else {
            combination.leftChanged(rows, now(Objects.requireNonNull(right)));
        }
    }

    /** No index holds such a row, and no right row matches it. */
    private void passRowsWithoutId(Batch changes) {
        if (!spec.kind().isInner() && spec.keys().byId() && !changes.column(0).isAll(Column.INTEGER)) {
            Side nothing = Side.whole(spec.keys(), spec.rightWidth(), new VersionedCsr(new Csr(spec.rightWidth() - 1)));
            combination.leftChanged(changes.where(changes.column(0)::isNull), nothing);
        }
    }

    private void changesOf(Side side, JoinSpec.Access access, Consumer<List<Batch>> consumer) {
        now(side).changes(changes -> consumer.accept(access.nets() ? netted(changes) : changes));
    }

    private static List<Batch> netted(List<Batch> changes) {
        Netting netting = new Netting(changes.get(0).width());
        changes.forEach(netting::add);
        List<Batch> netted = new ArrayList<>();
        netting.drain(netted::add);
        return netted;
    }

    private Side now(Side side) {
        return side.at(context.time());
    }
}
