/** Finds files, tells their formats and columns, and reads their rows. */
package org.flinkcypher.jobs.source.file;
