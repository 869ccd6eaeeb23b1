/** What differs from one Flink cluster to the next: its version, and what it lets a program set. */
package org.flinkcypher.cluster;
