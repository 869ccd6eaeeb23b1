/** The Flink sources for files that end and for followed folders, and what they checkpoint. */
package org.flinkcypher.jobs.source.reader;
