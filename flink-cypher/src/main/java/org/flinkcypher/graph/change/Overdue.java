package org.flinkcypher.graph.change;

import java.util.List;
import java.util.Map;

/**
 * A change that came too late for any snapshot to show it, such as one that {@code retain} had ended.
 *
 * @param record what its source said of it in {@link ChangeBuilder#describe}, or nothing
 * @param properties those that the job reads
 */
public record Overdue(String reason, List<String> record, Map<String, Object> properties) {}
