/** Compares answers with Neo4j's. */
@NullMarked
package org.flinkcypher.benchmark.agreement;

import org.jspecify.annotations.NullMarked;
