/** Variable-length and shortest paths, searched in memory over relationships that every subtask holds. */
package org.flinkcypher.operator.path;
