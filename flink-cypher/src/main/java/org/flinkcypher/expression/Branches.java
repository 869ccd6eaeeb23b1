package org.flinkcypher.expression;

import java.util.Arrays;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.LimitException;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Kernels that evaluate each operand only for the rows that earlier ones have left open. */
final class Branches {
    private Branches() {}

    /** {@code OR} where true decides, else {@code AND}. An operand that decides hides the failures of the others. */
    static Kernel connective(boolean deciding, Kernel[] conditions) {
        long decided = deciding ? 1 : 0;
        return rows -> {
            long[] truths = new long[rows.size];
            Arrays.fill(truths, decided);
            boolean[] unknown = new boolean[rows.size];
            int[] open = rows.all();
            int count = rows.size;
            KernelRows doubts = rows.subset(open, count);
            for (int c = 0; c < conditions.length && count > 0; c++) {
                KernelRows asked = rows.subset(open, count);
                Column answers = conditions[c].evaluate(asked);
                if (!asked.anyFailed() && answers.isAll(Column.BOOLEAN)) {
                    count = keepUndecided(open, answers.bits(), asked.size, decided);
                    continue;
                }
                count = 0;
                for (int i = 0; i < asked.size; i++) {
                    int row = open[i];
                    EvaluationException failure = asked.cause(i);
                    if (failure instanceof LimitException) {
                        rows.fail(row, failure);
                    } else if (failure != null) {
                        doubts.fail(row, failure);
                        open[count++] = row;
                    } else if (answers.isNull(i)) {
                        unknown[row] = true;
                        open[count++] = row;
                    } else if (answers.bits(i) != decided) {
                        open[count++] = row;
                    }
                }
            }
            boolean anyUnknown = false;
            for (int i = 0; i < count; i++) {
                int row = open[i];
                passOn(doubts, row, rows, row);
                truths[row] = 1 - decided;
                anyUnknown |= unknown[row];
            }
            return anyUnknown ? withNulls(truths, unknown, decided) : Column.ofBits(Column.BOOLEAN, truths, rows.size);
        };
    }

    /** Returns how many rows stay open. */
    private static int keepUndecided(int[] open, long[] answers, int size, long decided) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            open[count] = open[i];
            count += (int) (answers[i] ^ decided);
        }
        return count;
    }

    private static Column withNulls(long[] truths, boolean[] unknown, long decided) {
        Column column = new Column(truths.length);
        for (int row = 0; row < truths.length; row++) {
            if (unknown[row] && truths[row] != decided) {
                column.addNull();
            } else {
                column.addBoolean(truths[row] != 0);
            }
        }
        return column;
    }

    static Kernel choose(Kernel[] conditions, Kernel[] results, Kernel otherwise) {
        return rows -> {
            Picks picks = new Picks(rows);
            int[] open = rows.all();
            int[] taken = new int[rows.size];
            int count = rows.size;
            for (int c = 0; c < conditions.length && count > 0; c++) {
                KernelRows asked = rows.subset(open, count);
                Column answers = conditions[c].evaluate(asked);
                int takenCount = 0;
                count = 0;
                for (int i = 0; i < asked.size; i++) {
                    if (asked.cause(i) != null) {
                        passOn(asked, i, rows, open[i]);
                    } else if (answers.bits(i) != 0) {
                        taken[takenCount++] = open[i];
                    } else {
                        open[count++] = open[i];
                    }
                }
                picks.evaluate(results[c], taken, takenCount);
            }
            picks.evaluate(otherwise, open, count);
            return picks.column();
        };
    }

    static Kernel coalesce(Kernel[] choices) {
        return rows -> {
            Picks picks = new Picks(rows);
            int[] open = rows.all();
            int count = rows.size;
            for (int c = 0; c < choices.length && count > 0; c++) {
                picks.evaluate(choices[c], open, count);
                int asked = count;
                count = 0;
                for (int i = 0; i < asked; i++) {
                    if (picks.isNull(open[i]) && rows.cause(open[i]) == null) {
                        open[count++] = open[i];
                    }
                }
            }
            return picks.column();
        };
    }

    private static void passOn(KernelRows from, int fromRow, KernelRows to, int toRow) {
        EvaluationException failure = from.cause(fromRow);
        if (failure != null) {
            to.fail(toRow, failure);
        }
    }

    /** For each row, where the value of its branch stands. */
    private static final class Picks {
        private final KernelRows rows;
        private final @Nullable Column[] sources;
        private final int[] positions;

        Picks(KernelRows rows) {
            this.rows = rows;
            this.sources = new Column[rows.size];
            this.positions = new int[rows.size];
        }

        void evaluate(Kernel branch, int[] chosen, int count) {
            if (count == 0) {
                return;
            }
            KernelRows subset = rows.subset(chosen, count);
            Column values = branch.evaluate(subset);
            for (int i = 0; i < count; i++) {
                passOn(subset, i, rows, chosen[i]);
                sources[chosen[i]] = values;
                positions[chosen[i]] = i;
            }
        }

        boolean isNull(int row) {
            Column source = sources[row];
            return source == null || source.isNull(positions[row]);
        }

        Column column() {
            Column column = new Column(rows.size);
            for (int row = 0; row < rows.size; row++) {
                Column source = sources[row];
                if (source == null) {
                    column.addNull();
                } else {
                    column.addFrom(source, positions[row]);
                }
            }
            return column;
        }
    }
}
