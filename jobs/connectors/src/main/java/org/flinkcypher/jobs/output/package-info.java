/** Where results go (standard output, a terminal, files) and the text formats in which they are written. */
package org.flinkcypher.jobs.output;
