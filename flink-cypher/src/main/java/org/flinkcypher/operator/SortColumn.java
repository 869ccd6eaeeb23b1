package org.flinkcypher.operator;

import java.io.Serializable;

/** One key of an order over rows. */
public record SortColumn(int column, boolean descending) implements Serializable {}
