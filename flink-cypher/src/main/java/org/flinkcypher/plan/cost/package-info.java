/** Estimates of how many rows a plan makes and what it costs, from samples of the tables. */
@NullMarked
package org.flinkcypher.plan.cost;

import org.jspecify.annotations.NullMarked;
