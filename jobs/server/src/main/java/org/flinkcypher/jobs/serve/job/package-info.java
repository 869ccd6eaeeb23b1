/** The parts of a server that run inside its Flink job. */
@NullMarked
package org.flinkcypher.jobs.serve.job;

import org.jspecify.annotations.NullMarked;
