/** Translates clauses, patterns and expressions into a logical plan, choosing the order of hops and their operators. */
package org.flinkcypher.plan.translate;
