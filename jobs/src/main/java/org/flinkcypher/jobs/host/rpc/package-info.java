/**
 * Calls between the parts of an embedded Flink cluster, as plain tasks on one thread for each part. Flink's own
 * implementation unpacks and starts an actor system, which is two fifths of the time that a small job takes.
 */
package org.flinkcypher.jobs.host.rpc;
