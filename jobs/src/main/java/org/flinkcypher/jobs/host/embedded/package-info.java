/** The adapter around Flink's {@code MiniCluster} and job graph, neither of which is public API. */
package org.flinkcypher.jobs.host.embedded;
