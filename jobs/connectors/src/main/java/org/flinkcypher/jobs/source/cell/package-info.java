/** Reads one cell: numbers, dates and the other types, as people write them. */
package org.flinkcypher.jobs.source.cell;
