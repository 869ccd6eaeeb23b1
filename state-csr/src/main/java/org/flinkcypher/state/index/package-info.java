/** CSRs that several readers see as of different snapshots. */
@NullMarked
package org.flinkcypher.state.index;

import org.jspecify.annotations.NullMarked;
