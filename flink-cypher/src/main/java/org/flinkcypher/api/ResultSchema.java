package org.flinkcypher.api;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.ir.Type;

/**
 * What one query returns.
 *
 * @param ordered whether a batch job emits its rows in order, all from subtask 0
 * @param hasBinding whether each row ends with a further column: the map of its parameters
 */
public record ResultSchema(String name, List<String> columns, List<Type> types, boolean ordered, boolean hasBinding)
        implements Serializable {}
