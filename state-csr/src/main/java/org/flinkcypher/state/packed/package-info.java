/** Rows that take only the bits that their values need, in memory and at rest. */
package org.flinkcypher.state.packed;
