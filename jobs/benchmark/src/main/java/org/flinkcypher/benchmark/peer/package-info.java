/** The programs that run Flink SQL, Neo4j and DuckDB. They print what our command line prints. */
package org.flinkcypher.benchmark.peer;
