/** What people see: tables, the live view, progress and messages on a terminal or a stream. */
package org.flinkcypher.jobs.terminal;
