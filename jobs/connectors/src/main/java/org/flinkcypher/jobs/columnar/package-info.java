/** Arrow IPC and Parquet files, as table sources and as result formats. */
package org.flinkcypher.jobs.columnar;
