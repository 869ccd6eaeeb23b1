package org.flinkcypher.graph;

import java.io.Serializable;
import java.util.List;

/** The columns that a job reads of one table, in the order in which its batches hold them. */
public record TableProjection(String table, List<Field> fields) implements Serializable {}
