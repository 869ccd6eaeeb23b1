package org.flinkcypher.expression;

import org.flinkcypher.state.column.Column;

/** Gives an expression's value for each row. A row that fails is marked in the rows, and its value means nothing. */
interface Kernel {
    Column evaluate(KernelRows rows);
}
