/** A planned job as a graph of operators, and the plain-Java runner of one subtask's share of it. */
package org.flinkcypher.dataflow;
