/** Turns a logical plan into steps: columns by position, shuffles, stages and shared work. */
package org.flinkcypher.plan.physical;
