/** Weighted rows by key, in compressed sparse row segments under a small overlay of changes. */
package org.flinkcypher.state.csr;
