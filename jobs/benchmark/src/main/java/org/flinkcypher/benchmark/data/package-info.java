/** Seeded generators of the graphs, the queries over them, and the answers that DuckDB computes. */
package org.flinkcypher.benchmark.data;
