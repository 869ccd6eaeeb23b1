package org.flinkcypher.graph.change;

import java.util.List;
import java.util.Map;

/**
 * A late change that no snapshot shows, because {@code retain} had ended it when it came.
 *
 * @param record what its source said of it in {@link ChangeBuilder#describe}, or nothing
 * @param properties those that the job reads
 */
public record Overdue(String table, long time, List<String> record, Map<String, Object> properties) {}
