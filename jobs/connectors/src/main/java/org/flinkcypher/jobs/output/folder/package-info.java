/** Results as files in a folder. */
package org.flinkcypher.jobs.output.folder;
