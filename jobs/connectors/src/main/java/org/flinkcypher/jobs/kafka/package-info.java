/** Kafka topics as sources of a graph, and as destinations of results and dead letters. */
package org.flinkcypher.jobs.kafka;
