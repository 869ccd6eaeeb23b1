/** Plans clauses one after another, and the expressions that need operators of their own. */
@NullMarked
package org.flinkcypher.plan.clause;

import org.jspecify.annotations.NullMarked;
