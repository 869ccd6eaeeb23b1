/** The command line: one class for each verb, their shared options, and how failures are reported. */
package org.flinkcypher.jobs.cli;
