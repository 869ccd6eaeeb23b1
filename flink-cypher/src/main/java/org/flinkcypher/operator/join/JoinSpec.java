package org.flinkcypher.operator.join;

import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SharedIndex;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.csr.Csr;

/**
 * Joins the left rows (port 0) with the right rows (port 1) whose keys are identical. Keys are each side's first
 * columns. Expressions and outputs number the left columns first, then the right ones; for a kind that sums up the
 * right rows, the one column after the left ones is that summary.
 *
 * @param condition what a pair must also satisfy, for {@link Kind#INNER} and {@link Kind#OUTER}
 * @param operand the left column that {@link Kind#NEIGHBOURS}, {@link Kind#MEETS} and {@link Kind#INTERSECT} read
 * @param indexed whether port 1 is an {@link IndexSpec}, which keeps the right rows
 */
public record JoinSpec(
        Kind kind,
        Keys keys,
        int leftWidth,
        int rightWidth,
        Expression condition,
        int operand,
        List<Integer> outputs,
        Timing timing,
        boolean leftChanges,
        boolean rightChanges,
        boolean indexed)
        implements OperatorSpec {

    public enum Kind {
        INNER,
        /** A left row with no match is kept once, with nulls. */
        OUTER,
        /** Sums up the right rows as whether there is one. */
        EXISTS,
        /** Sums them up as a list for {@link #MEETS}. They are (node, neighbour) or (node, neighbour, edge). */
        NEIGHBOURS,
        /** Sums up such rows as whether one reaches a neighbour in the operand's list, by another edge. */
        MEETS,
        /** Sums them up as packed lists for {@link #INTERSECT}, and drops a left row that has none. */
        LIST,
        /** An inner join of the operand's rows too, on the neighbour. Their columns are numbered after the right ones. */
        INTERSECT;

        public boolean isInner() {
            return this == INNER || this == LIST || this == INTERSECT;
        }
    }

    /** Which right rows a changed left row meets. Only the first remembers left rows, and answers right changes. */
    public enum Timing {
        STANDING,
        /** Those after the snapshot. */
        AFTER,
        /** Those before it. */
        BEFORE
    }

    /**
     * How many columns must be identical.
     *
     * @param byId whether the first is an id, never null on the right. It then keys the CSR as it is, and a second key
     *     is a search among the sorted neighbours. Otherwise a hash of all keys does, and all are compared.
     */
    public record Keys(int count, boolean byId) implements Serializable {
        /** The columns by which both sides are partitioned. */
        public List<Integer> route() {
            return IntStream.range(0, byId ? 1 : count).boxed().toList();
        }
    }

    @Override
    public Operator create(OperatorContext context) {
        return new JoinOperator(this, context);
    }

    @Override
    public JoinSpec mapExpressions(UnaryOperator<Expression> change) {
        return new JoinSpec(
                kind,
                keys,
                leftWidth,
                rightWidth,
                change.apply(condition),
                operand,
                outputs,
                timing,
                leftChanges,
                rightChanges,
                indexed);
    }

    public boolean keepsLeft() {
        return rightChanges && timing == Timing.STANDING;
    }

    public boolean keepsRight() {
        return leftChanges || (rightChanges && !kind.isInner());
    }

    /** Whether the right rows are needed, after the initial snapshot, only to tell which keys have one. */
    public boolean keepsOnlyDegrees() {
        return kind == Kind.OUTER && rightChanges && !leftChanges && condition.equals(Expression.TRUE);
    }

    /** The right side as one CSR that queries over a resident graph share. */
    public SharedIndex sharedRight() {
        return new SharedCsr(keys, rightWidth);
    }

    private record SharedCsr(Keys keys, int width) implements SharedIndex {
        @Override
        public Csr build(List<Batch> rows) {
            Csr csr = new Csr(Side.storedWidth(keys, width));
            if (!rows.isEmpty()) {
                // In one piece, the rows are sorted once and never merged.
                new Side(keys, width, csr).add(Batch.concat(rows));
            }
            csr.freeze();
            return csr;
        }
    }
}
