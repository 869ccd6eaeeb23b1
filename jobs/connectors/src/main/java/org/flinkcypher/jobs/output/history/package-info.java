/** Gives an output one history and one writer: what it records, who may write to it, and how a checkpoint reaches it. */
package org.flinkcypher.jobs.output.history;
