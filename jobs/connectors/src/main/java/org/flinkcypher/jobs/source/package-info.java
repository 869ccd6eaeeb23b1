/** From a graph definition to a schema and to Flink sources: finds the files, types their columns and maps rows to changes. */
package org.flinkcypher.jobs.source;
