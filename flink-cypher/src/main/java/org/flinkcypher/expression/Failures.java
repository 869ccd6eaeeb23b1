package org.flinkcypher.expression;

/** Hears of the rows of a batch on which an expression fails, once each and in order. */
public interface Failures {
    void at(int row, String message);
}
