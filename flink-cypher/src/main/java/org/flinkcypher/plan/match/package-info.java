/** Plans a {@code MATCH}: the search by cost, and the ways to join hops and to follow paths. */
@NullMarked
package org.flinkcypher.plan.match;

import org.jspecify.annotations.NullMarked;
