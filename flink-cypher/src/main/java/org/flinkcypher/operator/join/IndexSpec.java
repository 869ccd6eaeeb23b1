package org.flinkcypher.operator.join;

import java.util.List;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.SharedIndex;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.index.VersionedCsr;

/**
 * Keeps rows in a CSR by their first columns, for any number of joins to read, and passes them on unchanged.
 *
 * @param nets whether a snapshot's changes are worth merging first, as they are not where the store has made them
 * @param lasting false where only the initial snapshot reads the index, which is then dropped
 */
public record IndexSpec(JoinSpec.Keys keys, int width, boolean nets, boolean lasting)
        implements OperatorSpec, SharedIndex {
    private static final int MOST_ROWS_TO_NET = 1 << 15;

    @Override
    public Operator create(OperatorContext context) {
        VersionedCsr index = new VersionedCsr(context.state(), context.stateName("rows"), storedWidth());
        Netting changes = new Netting(width);
        return new Operator() {
            @Override
            public void accept(int port, Batch rows) {
                if (context.time() == Snapshots.INITIAL) {
                    stored(rows).sendTo(index::load);
                } else if (lasting && !nets) {
                    add(rows);
                } else if (lasting) {
                    changes.add(rows);
                    if (changes.size() >= MOST_ROWS_TO_NET) {
                        changes.drain(this::add);
                    }
                }
                context.emit(rows);
            }

            @Override
            public void endSnapshot() {
                changes.drain(this::add);
                if (context.time() == Snapshots.INITIAL) {
                    index.endLoad();
                }
            }

            @Override
            public VersionedCsr index() {
                return index;
            }

            private void add(Batch rows) {
                KeyedRows kept = stored(rows);
                index.add(context.time(), kept.keys(), kept.rows());
            }
        };
    }

    @Override
    public VersionedCsr build(List<Batch> rows) {

        VersionedCsr index =
                new VersionedCsr(new Csr(stored(rows.isEmpty() ? Batch.empty(width) : Batch.concat(rows))));
        if (keys.byId()) {
            index.copyIfUnique();
        }
        return index;
    }

    private int storedWidth() {
        return keys.byId() ? width - 1 : width;
    }

    /** A row whose id is null never matches, so it needs no keeping. */
    private KeyedRows stored(Batch rows) {
        if (!keys.byId()) {
            return new KeyedRows(rows.keys(Routing.indexes(keys.route())), rows);
        }
        Column ids = rows.column(0);
        return KeyedRows.ofKeyColumn(ids.isAll(Column.INTEGER) ? rows : rows.where(row -> !ids.isNull(row)));
    }
}
