/** Turns the records of files and streams into the changes of tables. */
package org.flinkcypher.jobs.source.mapping;
