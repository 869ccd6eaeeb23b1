/** The shell: statements from a terminal or a pipe, answered over a graph that stays in this process's memory. */
package org.flinkcypher.jobs.shell;
