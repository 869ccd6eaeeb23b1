/** A plan together with what is known of its rows, and how nodes and relationships become columns. */
@NullMarked
package org.flinkcypher.plan.rows;

import org.jspecify.annotations.NullMarked;
