/** Pages in Flink's keyed state, with one Flink key for each key group. */
package org.flinkcypher.state.flink;
