/** Weighted rows by key, in pages of compressed sparse rows that log their changes or take them in place. */
package org.flinkcypher.state.csr;
