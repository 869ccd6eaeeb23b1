package org.flinkcypher.operator.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Netting;

/**
 * A window of positions over one snapshot. Once no row can be cancelled, those past the window are dropped as they
 * come, at the cost of one comparison each.
 */
final class BatchTopOperator implements Operator {
    private final TopSpec spec;
    private final OperatorContext context;
    private final GroupIndex partitions;
    private final SortedBags bags;
    private final List<SortedPage> roots = new ArrayList<>();
    private final List<Batch> unsettled = new ArrayList<>();

    /** Nothing here is restored, so the key of any input row can hold all pages. */
    private long pageKey;

    BatchTopOperator(TopSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        partitions = new GroupIndex(spec.partition().size());
        bags = new SortedBags(new RowOrder(spec.width(), spec.order()), context, "pages");
    }

    @Override
    public void accept(int port, Batch changes) {
        if (roots.isEmpty() && !changes.isEmpty()) {
            pageKey = Routing.keys(changes, spec.route())[0];
        }
        if (context.mayRetract()) {
            unsettled.add(changes);
        } else {
            rank(changes);
        }
    }

    @Override
    public void endSnapshot() {
        if (unsettled.stream().anyMatch(Weights::anyNegative)) {
            Netting netting = new Netting(spec.width());
            unsettled.forEach(netting::add);
            netting.drain(this::rank);
        } else {
            unsettled.forEach(this::rank);
        }
        unsettled.clear();
        BatchBuilder out = new BatchBuilder(spec.width());
        for (SortedPage root : roots) {
            bags.visit(pageKey, root, spec.skip(), spec.end(), (leaf, entry, weight) -> {
                for (int c = 0; c < spec.width(); c++) {
                    leaf.appendTo(entry, c, out.column(c));
                }
                out.endRow(weight);
                if (out.isFull()) {
                    context.emit(out.build());
                }
            });
        }
        if (!out.isEmpty()) {
            context.emit(out.build());
        }
        roots.clear();
        partitions.clear();
    }

    private void rank(Batch rows) {
        context.checkCancelled();
        int[] partition = partitions.add(Routing.canonical(rows, spec.partition()), rows.size());
        while (roots.size() < partitions.size()) {
            roots.add(bags.newBag());
        }
        long end = spec.end();
        for (int row = 0; row < rows.size(); row++) {
            bags.addAmongFirst(end, pageKey, roots.get(partition[row]), rows.columns(), row, rows.weight(row));
        }
    }
}
