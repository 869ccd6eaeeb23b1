/**
 * The public API. {@link org.flinkcypher.api.CypherGraph} runs Cypher over streams and tables of rows;
 * {@link org.flinkcypher.api.CypherJob} is the level below it, for sources and sinks that work on column batches.
 */
package org.flinkcypher.api;
