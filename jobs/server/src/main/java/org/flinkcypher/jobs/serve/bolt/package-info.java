/** Neo4j's wire protocol, for reading. */
@NullMarked
package org.flinkcypher.jobs.serve.bolt;

import org.jspecify.annotations.NullMarked;
