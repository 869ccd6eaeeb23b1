/**
 * Columns as Arrow IPC streams and files. It works on heap arrays with Arrow's own metadata classes, so it needs neither
 * off-heap memory nor JVM flags. It reads only what it writes.
 */
package org.flinkcypher.state.arrow;
