package org.flinkcypher.jobs.kafka.format;

import java.io.Serializable;
import java.util.List;

/**
 * What the tables that a topic feeds say of its columns.
 *
 * @param keys those in any table's key
 * @param timestamps those that a table declares as timestamps
 * @param decimals those that a table declares as decimals
 * @param ignored those that no table wants
 */
public record Columns(List<String> keys, List<String> timestamps, List<String> decimals, List<String> ignored)
        implements Serializable {}
