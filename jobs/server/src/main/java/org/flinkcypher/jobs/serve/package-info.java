/** The server: a live graph that applications ask over HTTP and Bolt. */
@NullMarked
package org.flinkcypher.jobs.serve;

import org.jspecify.annotations.NullMarked;
