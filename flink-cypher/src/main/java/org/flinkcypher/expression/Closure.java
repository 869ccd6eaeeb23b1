package org.flinkcypher.expression;

import org.jspecify.annotations.Nullable;

/** Gives an expression's value for the row in a frame, or throws its failure. */
interface Closure {
    @Nullable
    Object evaluate(Frame frame);
}
