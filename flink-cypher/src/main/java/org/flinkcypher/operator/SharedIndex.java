package org.flinkcypher.operator;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.state.column.Batch;

/** How to build a read-only index that many threads and queries use at once. Equal ones are built once. */
public interface SharedIndex extends Serializable {
    Object build(List<Batch> rows);
}
