/** Samples on disk, and the table and chart made from them. */
package org.flinkcypher.benchmark.report;
