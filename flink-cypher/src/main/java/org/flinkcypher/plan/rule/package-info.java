/** Rewrites of a query's clauses, before they are translated. */
package org.flinkcypher.plan.rule;
