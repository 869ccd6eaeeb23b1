/** Starts engines as child processes and reads their answers with the time at which each line arrives. */
package org.flinkcypher.benchmark.process;
