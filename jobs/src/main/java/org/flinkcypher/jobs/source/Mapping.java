package org.flinkcypher.jobs.source;

import java.io.Serializable;
import org.flinkcypher.graph.change.SourceRequest;
import org.jspecify.annotations.Nullable;

/** How records become the changes of one table. */
interface Mapping extends Serializable {
    String table();

    /** @param file null for a stream */
    ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape);
}
