/**
 * Puts the records of a database's topics back into the order of its log, and finds where its transactions end. It knows
 * nothing of Kafka or Flink, and takes the time as an argument.
 */
package org.flinkcypher.jobs.kafka.log;
