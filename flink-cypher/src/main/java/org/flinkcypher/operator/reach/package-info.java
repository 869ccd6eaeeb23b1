/** Path operators whose state is partitioned by node, and which take rounds. */
@NullMarked
package org.flinkcypher.operator.reach;

import org.jspecify.annotations.NullMarked;
