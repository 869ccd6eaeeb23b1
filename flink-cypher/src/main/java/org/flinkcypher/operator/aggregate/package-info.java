/** Grouping, {@code DISTINCT} and {@code ORDER BY ... LIMIT}, kept exact as rows come and go. */
package org.flinkcypher.operator.aggregate;
