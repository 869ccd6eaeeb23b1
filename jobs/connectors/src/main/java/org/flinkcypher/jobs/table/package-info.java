/** Flink's table connectors as sources of a graph definition. */
package org.flinkcypher.jobs.table;
