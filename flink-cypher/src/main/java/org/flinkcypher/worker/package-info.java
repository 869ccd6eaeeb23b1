/** Runs plans in one subtask, and exchanges rows and progress with the other subtasks. It knows nothing of Flink. */
@NullMarked
package org.flinkcypher.worker;

import org.jspecify.annotations.NullMarked;
