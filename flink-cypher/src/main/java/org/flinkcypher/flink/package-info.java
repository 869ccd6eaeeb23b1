/** Hosts the store, the clock and the stages of a dataflow as Flink operators, and wires them into a job. */
package org.flinkcypher.flink;
