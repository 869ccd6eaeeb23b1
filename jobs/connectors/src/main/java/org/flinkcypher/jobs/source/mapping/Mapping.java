package org.flinkcypher.jobs.source.mapping;

import java.io.Serializable;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** How records become the changes of one table. */
public interface Mapping extends Serializable {
    String table();

    /** @param file null for a stream */
    ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape);
}
