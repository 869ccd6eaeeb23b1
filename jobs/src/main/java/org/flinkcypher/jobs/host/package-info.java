/** Runs a job to its end: on a cluster inside this process, or on the one that {@code flink run} talks to. */
package org.flinkcypher.jobs.host;
