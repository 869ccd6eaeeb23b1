/** Runs scenarios through the planner and the operators, in process, and compares every snapshot. */
package org.flinkcypher.differential;
