/** The continuous queries of a server, as they are stored beside its checkpoints. */
@NullMarked
package org.flinkcypher.jobs.serve.catalog;

import org.jspecify.annotations.NullMarked;
