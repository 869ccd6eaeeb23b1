/** From query text to a dataflow: rules rewrite the clauses, translation makes a logical plan, and that becomes steps. */
package org.flinkcypher.plan;
