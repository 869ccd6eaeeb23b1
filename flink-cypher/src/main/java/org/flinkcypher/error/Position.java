package org.flinkcypher.error;

import java.io.Serializable;
import java.util.Comparator;

/** A place in a query's text. Lines and columns count from 1. */
public record Position(int line, int column) implements Serializable {
    public static final Comparator<Position> IN_TEXT =
            Comparator.comparingInt(Position::line).thenComparingInt(Position::column);
}
