/** How a server talks to its job: directly in one process, or through a cluster's REST endpoint. */
@NullMarked
package org.flinkcypher.jobs.serve.link;

import org.jspecify.annotations.NullMarked;
