/** Operators: plain Java that turns batches of changed rows into batches of changed rows. */
package org.flinkcypher.operator;
