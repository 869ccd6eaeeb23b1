/** Hosts a dataflow in this process, with no Flink: for the shell, and for tests that run thousands of cases. */
package org.flinkcypher.local;
