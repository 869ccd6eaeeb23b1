/** Turns the bytes of a Kafka record into a change: plain JSON, Debezium's events and Neo4j's. */
package org.flinkcypher.jobs.kafka.format;
