package org.flinkcypher.operator.join;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.RowBuffer;

/** Takes relationships on port 0, by one of their ends, and the index of that end's nodes on port 1. */
abstract class EndOperator implements Operator {
    final OperatorContext context;
    final EndNodes nodes;
    private final EarlyRows early;

    EndOperator(OperatorContext context, int inputWidth, int endColumn, boolean implied) {
        this.context = context;
        nodes = new EndNodes(context, implied);
        early = new EarlyRows(context, new int[] {endColumn}, inputWidth, this::load);
        if (implied) {
            early.indexIsWhole();
        }
    }

    /** Takes rows of the initial snapshot, once the nodes are all there. */
    abstract void load(Batch rows);

    /** Keeps rows of a later snapshot until its end, when the changes of the nodes are known. */
    abstract void hold(Batch rows);

    @Override
    public final void accept(int port, Batch changes) {
        if (port == 0 && context.time() == Snapshots.INITIAL) {
            early.accept(changes);
        } else if (port == 0) {
            hold(changes);
        }
    }

    @Override
    public final void endInput(int port) {
        if (port == 1) {
            early.indexIsWhole();
        }
    }

    @Override
    public final boolean loadSome() {
        return early.releaseSome();
    }

    @Override
    public final void suspend() {
        early.suspend();
    }

    static void add(Batch rows, RowBuffer buffer) {
        buffer.add(rows.column(0).bits(), rows);
    }
}
