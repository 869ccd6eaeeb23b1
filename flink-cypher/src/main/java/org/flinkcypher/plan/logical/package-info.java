/** The logical plan: a graph of relational operators over variables. */
package org.flinkcypher.plan.logical;
