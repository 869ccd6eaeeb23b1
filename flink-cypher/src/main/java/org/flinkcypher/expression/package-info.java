/**
 * Evaluates expressions. Comparisons, arithmetic and logic run a column at a time, unboxed where the columns allow; all
 * else runs as a tree of closures, a row at a time. A row's value or error never depends on the rest of its batch.
 */
package org.flinkcypher.expression;
