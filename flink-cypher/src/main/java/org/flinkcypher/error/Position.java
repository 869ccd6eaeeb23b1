package org.flinkcypher.error;

import java.io.Serializable;

/** A place in a query's text. Lines and columns count from 1. */
public record Position(int line, int column) implements Serializable {}
