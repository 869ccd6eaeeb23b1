package org.flinkcypher.operator.aggregate;

import java.util.Arrays;
import org.flinkcypher.state.column.Batch;

/** Helpers for the weights of batches. */
final class Weights {
    private Weights() {}

    static long[] ones(int size) {
        long[] weights = new long[size];
        Arrays.fill(weights, 1);
        return weights;
    }

    static boolean anyNegative(Batch batch) {
        long[] weights = batch.weights();
        long signs = 0;
        for (int row = 0; row < batch.size(); row++) {
            signs |= weights[row];
        }
        return signs < 0;
    }
}
