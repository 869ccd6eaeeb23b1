/** Snapshot folders: a graph as of one time, as Arrow files and a manifest. */
package org.flinkcypher.jobs.snapshot;
