package org.flinkcypher.operator.join;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.join.JoinSpec.Timing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.csr.Csr;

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
 * <p>State, by key: each side as a CSR, and only if the other side can change. In the initial snapshot the left rows
 * wait until the right side is whole, and from then on stream past it.
 */
final class JoinOperator implements Operator {
    private static final int RIGHT = 1;

    /** How many bytes may wait in plain memory before they go to state, which can page them out. */
    private static final long MOST_WAITING_BYTES = Runtime.getRuntime().maxMemory() / 32;

    private final JoinSpec spec;
    private final OperatorContext context;
    private final Combination combination;
    private final Side left;
    private final Side right;

    /** What later snapshots need of the right side: all of it, or just its keys. */
    private final Side keptRight;

    private final boolean sharesRight;
    private final boolean keepsLeft;
    private final boolean keepsRight;
    private final Netting leftChanges;
    private final Netting rightChanges;
    private final List<Batch> waiting = new ArrayList<>();
    private long waitingBytes;
    private boolean rightIsWhole;

    JoinOperator(JoinSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        combination = switch (spec.kind()) {
            case INNER -> new Matcher(spec, context);
            case OUTER -> new OuterMatcher(spec, context);
            case LIST -> new Lister(spec, context);
            case INTERSECT -> new Intersector(spec, context);
            case EXISTS, NEIGHBOURS, MEETS -> new Summariser(spec, context);
        };
        Csr shared = spec.indexed()
                ? context.state().csr(context.inputStateName(RIGHT, IndexSpec.STATE), spec.rightWidth() - 1)
                : context.sharedIndex(Csr.class);
        sharesRight = shared != null;
        rightIsWhole = sharesRight && !spec.indexed();
        left = new Side(spec.keys(), spec.leftWidth(), csr("left", spec.leftWidth()));
        right = new Side(spec.keys(), spec.rightWidth(), shared != null ? shared : csr("right", spec.rightWidth()));
        int keyCount = spec.keys().count();
        keptRight = spec.keepsOnlyDegrees() ? new Side(spec.keys(), keyCount, csr("degrees", keyCount)) : right;
        keepsLeft = spec.keepsLeft();
        keepsRight = spec.keepsRight();
        leftChanges = new Netting(spec.leftWidth());
        rightChanges = new Netting(spec.rightWidth());
    }

    private Csr csr(String name, int width) {
        return context.state().csr(context.stateName(name), Side.storedWidth(spec.keys(), width));
    }

    @Override
    public void accept(int port, Batch changes) {
        if (context.time() == Snapshots.INITIAL) {
            load(port, changes);
        } else if (port == RIGHT) {
            if (keepsLeft || keepsRight) {
                rightChanges.add(changes);
            }
        } else if (keepsLeft) {
            leftChanges.add(changes);
        } else if (spec.rightChanges() && spec.timing() == Timing.AFTER) {
            waiting.add(changes);
        } else {
            combination.leftChanged(changes, right);
        }
    }

    private void load(int port, Batch rows) {
        if (port == RIGHT) {
            right.add(rows);
        } else if (rightIsWhole) {
            joinLeft(rows);
        } else if (waitingBytes < MOST_WAITING_BYTES) {
            waiting.add(rows);
            waitingBytes += (long) Long.BYTES * rows.size();
            for (Column column : rows.columns()) {
                waitingBytes += column.retainedBytes();
            }
        } else {
            left.add(rows);
            waiting.add(left.unkept(rows));
        }
    }

    @Override
    public void endInput(int port) {
        if (port == RIGHT && context.time() == Snapshots.INITIAL) {
            rightIsWhole = true;
            right.settle();
            left.scan(rows -> combination.leftChanged(rows, right));
            if (!keepsLeft) {
                left.clear();
            }
            joinWaiting();
        }
    }

    @Override
    public void endSnapshot() {
        if (context.time() == Snapshots.INITIAL) {
            if (keptRight != right) {
                right.scan(keptRight::add);
                keptRight.settle();
                right.clear();
            } else if (!keepsRight && !sharesRight) {
                right.clear();
            }
            left.settle();
            return;
        }
        if (rightChanges.size() > 0) {
            List<Batch> changes = new ArrayList<>();
            rightChanges.drain(changes::add);
            joinRight(changes);
        }
        leftChanges.drain(this::joinLeft);
        joinWaiting();
    }

    private void joinRight(List<Batch> changes) {
        if (!keepsLeft) {
            changes.forEach(right::add);
        } else if (!keepsRight && combination instanceof Matcher matcher) {
            changes.forEach(batch -> matcher.emitPairs(batch, left));
        } else {
            combination.rightChanged(changes, left, keptRight);
        }
    }

    private void joinWaiting() {
        for (int i = 0; i < waiting.size(); i++) {
            joinLeft(waiting.set(i, Batch.empty(0)));
        }
        waiting.clear();
        waitingBytes = 0;
    }

    private void joinLeft(Batch changes) {
        combination.leftChanged(changes, right);
        if (keepsLeft) {
            left.add(changes);
        }
    }
}
