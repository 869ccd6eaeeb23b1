/** The one join behind every hop, node lookup, pattern predicate and join-back. */
package org.flinkcypher.operator.join;
