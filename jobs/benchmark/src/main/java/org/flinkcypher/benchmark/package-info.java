/** Measures Flink Cypher beside its peers, each in a process of its own, and checks every answer. */
package org.flinkcypher.benchmark;
