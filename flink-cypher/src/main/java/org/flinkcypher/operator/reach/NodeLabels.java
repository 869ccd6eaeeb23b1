package org.flinkcypher.operator.reach;

import static org.flinkcypher.operator.reach.ReachSpec.DEPTH;
import static org.flinkcypher.operator.reach.ReachSpec.NODE;
import static org.flinkcypher.operator.reach.ReachSpec.RANK;
import static org.flinkcypher.operator.reach.ReachSpec.SEARCH;
import static org.flinkcypher.operator.reach.ReachSpec.WIDTH;

import com.carrotsearch.hppc.IntArrayList;
import java.util.function.Consumer;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.table.RowTable;

/**
 * The state of a {@link ReachSpec} in one subtask: the label that each node has in each search, and all the offers that
 * its seeds and neighbours make to it. A label is <em>supported</em> while some offer is no greater.
 */
final class NodeLabels {
    private static final int RANK_CELL = 0;
    private static final int DEPTH_CELL = 1;
    private final ReachSpec spec;
    private final boolean exact;
    private final RowTable labels;
    /** By node, rows (search, rank, depth). The first of a search is its least. */
    private final Csr offers;

    NodeLabels(ReachSpec spec, OperatorContext context) {
        this.spec = spec;
        exact = spec.needsExactDepths();
        labels = context.state().table(context.stateName("labels"), spec.severalSearches() ? 1 : 0, 2);
        offers = context.state().csr(context.stateName("offers"), WIDTH - 1);
    }

    void record(Batch changedOffers) {
        KeyedRows.ofKeyColumn(changedOffers).sendTo(offers::add);
    }

    /** Takes each new offer that improves on its node's label, and returns the changes of the labels. */
    Batch relax(Batch offered) {
        BatchBuilder changes = new BatchBuilder(WIDTH);
        long[] nodes = offered.column(NODE).bits();
        Column[] search = {offered.column(SEARCH)};
        for (int row = 0; row < offered.size(); row++) {
            labels.lookAhead(nodes, search, row, offered.size());
            if (offered.weight(row) <= 0) {
                continue;
            }
            RowTable.Row label = labels.findOrInsert(nodes[row], search, row);
            if (label.isNew() || improves(offered, row, label)) {
                if (!label.isNew()) {
                    append(changes, nodes[row], search[0].bits(row), label, -1);
                }
                label.setLong(RANK_CELL, offered.column(RANK).bits(row));
                label.setLong(DEPTH_CELL, offered.column(DEPTH).bits(row));
                changes.addRow(offered, row, 1);
            }
        }
        return changes.build();
    }

    /** Those offers that have come and would give their node a better label, or have gone and supported its label. */
    Batch thatMatter(Batch changedOffers) {
        long[] nodes = changedOffers.column(NODE).bits();
        Column[] search = {changedOffers.column(SEARCH)};
        return changedOffers.where(row -> {
            labels.lookAhead(nodes, search, row, changedOffers.size());
            RowTable.Row label = labels.find(nodes[row], search, row);
            return changedOffers.weight(row) > 0
                    ? label == null || improves(changedOffers, row, label)
                    : label != null
                            && supports(
                                    changedOffers.column(RANK).bits(row),
                                    changedOffers.column(DEPTH).bits(row),
                                    label);
        });
    }

    /** Removes the labels of those rows (node, search) that have no support, and returns their retractions. */
    Batch removeUnsupported(Batch suspects) {
        BatchBuilder removed = new BatchBuilder(WIDTH);
        long[] nodes = suspects.column(NODE).bits();
        Column[] search = {suspects.column(SEARCH)};
        CsrCursor least = offers.cursor();
        for (int row = 0; row < suspects.size(); row++) {
            labels.lookAhead(nodes, search, row, suspects.size());
            boolean hasOffer = seek(least, suspects, row);
            long rank = hasOffer ? cell(least, RANK) : 0;
            long depth = hasOffer ? cell(least, DEPTH) : 0;
            RowTable.Row label = labels.find(nodes[row], search, row);
            if (label != null && !(hasOffer && supports(rank, depth, label))) {
                append(removed, nodes[row], search[0].bits(row), label, -1);
                label.remove();
            }
        }
        return removed.build();
    }

    /** The least offer to each of the rows (node, search) that has one. */
    Batch leastOffers(Batch wanted) {
        BatchBuilder found = new BatchBuilder(WIDTH);
        CsrCursor least = offers.cursor();
        for (int row = 0; row < wanted.size(); row++) {
            if (seek(least, wanted, row)) {
                append(
                        found,
                        wanted.column(NODE).bits(row),
                        cell(least, SEARCH),
                        cell(least, RANK),
                        cell(least, DEPTH),
                        1);
            }
        }
        return found.build();
    }

    /** Hands over pairs of a label and an edge that leaves its node, as {@link EdgeIndexes#follow} makes them. */
    void pairWith(Batch edges, Consumer<Batch> pairs) {
        if (!spec.severalSearches()) {
            pairs.accept(withLabels(edges, Column.constant(0L, edges.size())));
            return;
        }
        long[] nodes = edges.column(0).bits();
        CsrCursor cursor = offers.cursor();
        cursor.readAheadOnly(new int[] {SEARCH - 1});
        IntArrayList rows = new IntArrayList();
        Column searches = new Column(edges.size());
        for (int edge = 0; edge < edges.size(); edge++) {
            cursor.lookAhead(nodes, null, edge, edges.size());
            int first = rows.size();
            for (cursor.seek(nodes[edge]); cursor.next(); ) {
                if (rows.size() == first || searches.bits(rows.size() - 1) != cell(cursor, SEARCH)) {
                    rows.add(edge);
                    searches.addLong(cell(cursor, SEARCH));
                }
            }
            if (rows.size() >= Batch.MAX_ROWS || edge == edges.size() - 1) {
                pairs.accept(withLabels(edges.gather(rows.buffer, rows.size()), searches));
                rows.clear();
                searches = new Column(edges.size());
            }
        }
    }

    /** Each edge whose node has a label in its search, behind that label. */
    private Batch withLabels(Batch edges, Column searches) {
        BatchBuilder found = new BatchBuilder(WIDTH + edges.width() - 1);
        long[] nodes = edges.column(0).bits();
        Column[] search = {searches};
        for (int edge = 0; edge < edges.size(); edge++) {
            labels.lookAhead(nodes, search, edge, edges.size());
            RowTable.Row label = labels.find(nodes[edge], search, edge);
            if (label != null) {
                for (int column = 1; column < edges.width(); column++) {
                    found.column(WIDTH + column - 1).addFrom(edges.column(column), edge);
                }
                append(found, nodes[edge], searches.bits(edge), label, edges.weight(edge));
            }
        }
        return found.build();
    }

    void scan(Consumer<Batch> consumer) {
        BatchBuilder rows = new BatchBuilder(WIDTH);
        labels.scan(label -> {
            rows.column(NODE).addLong(label.key());
            if (spec.severalSearches()) {
                label.appendKeyTo(0, rows.column(SEARCH));
            } else {
                rows.column(SEARCH).addLong(0);
            }
            label.appendTo(RANK_CELL, rows.column(RANK));
            label.appendTo(DEPTH_CELL, rows.column(DEPTH));
            rows.endRow(1);
            if (rows.isFull()) {
                consumer.accept(rows.build());
            }
        });
        consumer.accept(rows.build());
    }

    void clear() {
        labels.clear();
    }

    /** Call it for each row in turn. */
    private static boolean seek(CsrCursor cursor, Batch wanted, int row) {
        cursor.lookAhead(wanted.column(NODE).bits(), wanted.column(SEARCH).bits(), row, wanted.size());
        cursor.seek(wanted.column(NODE).bits(row), wanted.column(SEARCH).bits(row));
        return cursor.next();
    }

    private static long cell(CsrCursor offer, int column) {
        return offer.columns()[column - 1].bits(offer.row());
    }

    private boolean improves(Batch offered, int row, RowTable.Row label) {
        long rank = offered.column(RANK).bits(row);
        return rank < label.getLong(RANK_CELL)
                || (exact
                        && rank == label.getLong(RANK_CELL)
                        && offered.column(DEPTH).bits(row) < label.getLong(DEPTH_CELL));
    }

    private static boolean supports(long rank, long depth, RowTable.Row label) {
        return rank < label.getLong(RANK_CELL)
                || (rank == label.getLong(RANK_CELL) && depth <= label.getLong(DEPTH_CELL));
    }

    private static void append(BatchBuilder rows, long node, long search, RowTable.Row label, long weight) {
        append(rows, node, search, label.getLong(RANK_CELL), label.getLong(DEPTH_CELL), weight);
    }

    private static void append(BatchBuilder rows, long node, long search, long rank, long depth, long weight) {
        rows.column(NODE).addLong(node);
        rows.column(SEARCH).addLong(search);
        rows.column(RANK).addLong(rank);
        rows.column(DEPTH).addLong(depth);
        rows.endRow(weight);
    }
}
