/**
 * What differs from one Flink cluster to the next: its version, what it lets a program set, and the classes that are not
 * public API. Other packages reach those through the adapters here.
 */
package org.flinkcypher.cluster;
