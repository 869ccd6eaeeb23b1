/** What a server does for its clients, whichever protocol they speak. */
@NullMarked
package org.flinkcypher.jobs.serve.ask;

import org.jspecify.annotations.NullMarked;
