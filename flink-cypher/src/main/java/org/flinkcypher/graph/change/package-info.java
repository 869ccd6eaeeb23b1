/** What goes into a job and what comes out: batches of changes, and marks of progress. */
package org.flinkcypher.graph.change;
