/** Weighted rows held as columns of primitive arrays, and the hashing that routes them to shards. */
package org.flinkcypher.state.column;
