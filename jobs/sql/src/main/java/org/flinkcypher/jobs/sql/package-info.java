/** Cypher for Flink SQL: a catalog that holds graphs over its tables, and tables that Cypher queries define. */
package org.flinkcypher.jobs.sql;
