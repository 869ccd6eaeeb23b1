/** The HTTP calls of a server, and its console. */
@NullMarked
package org.flinkcypher.jobs.serve.http;

import org.jspecify.annotations.NullMarked;
