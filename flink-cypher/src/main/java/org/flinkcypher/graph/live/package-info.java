/** What a job that keeps a whole graph is asked while it runs, and how it answers. */
@NullMarked
package org.flinkcypher.graph.live;

import org.jspecify.annotations.NullMarked;
