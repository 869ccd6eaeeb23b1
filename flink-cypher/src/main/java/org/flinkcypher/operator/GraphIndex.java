package org.flinkcypher.operator;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.graph.Field;

/**
 * One index of the graph that all queries share: a table of nodes by id, or of relationships by their start or their end.
 *
 * @param columns the key and then, for relationships, the other end
 */
public record GraphIndex(String table, List<Field> columns) implements Serializable {}
