package org.flinkcypher.worker;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.ImportSpec;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.index.VersionedCsr;

/**
 * Feeds a plan that was installed while the job runs from the graph's indexes: first their rows as of that snapshot, a
 * shard at a time, and then their changes, for as long as it takes to catch up.
 */
final class Imports implements Feed {
    private final PlanRunner plan;
    private final LongSupplier graphIsWholeThrough;
    private final boolean follows;
    private final List<Import> imports = new ArrayList<>();
    private int scanning;
    private int shard;
    private boolean isScanned;

    private record Import(int step, VersionedCsr index, boolean scans) {}

    /** @param follows false for a plan that runs once */
    Imports(PlanRunner plan, LongSupplier graphIsWholeThrough, boolean follows) {
        this.plan = plan;
        this.graphIsWholeThrough = graphIsWholeThrough;
        this.follows = follows;
        for (int step = 0; step < plan.dataflow().steps().size(); step++) {
            if (plan.step(step).spec() instanceof ImportSpec spec) {
                imports.add(new Import(step, Objects.requireNonNull(plan.indexOf(step)), spec.scans()));
            }
        }
        imports.sort(Comparator.comparing(Import::scans));
    }

    @Override
    public boolean step(long limit) {
        long whole = graphIsWholeThrough.getAsLong();
        if (whole < plan.installedAt() || !plan.channels().allHaveInstalled()) {
            return false;
        } else if (!isScanned) {
            scanSome();
            return true;
        }
        long through = Math.min(limit, whole);
        if (!follows || through <= plan.fedThrough()) {
            return false;
        }
        long next = imports.stream()
                .mapToLong(source -> source.index().nextChange(plan.fedThrough()))
                .reduce(through, Math::min);
        for (Import source : imports) {
            source.index()
                    .changes(
                            next, group -> group.forEach(rows -> plan.feed(source.step(), next, rows.withKeyColumn())));
        }
        plan.closeThrough(next);
        return true;
    }

    private void scanSome() {
        if (scanning == imports.size()) {
            isScanned = true;
            plan.closeThrough(follows ? plan.installedAt() : Snapshots.INITIAL);
            return;
        }
        Import source = imports.get(scanning);
        if (source.scans() && shard < source.index().shardCount()) {
            source.index()
                    .scan(
                            plan.installedAt(),
                            shard++,
                            (keys, rows) -> plan.feed(
                                    source.step(), Snapshots.INITIAL, new KeyedRows(keys, rows).withKeyColumn()));
        } else {
            plan.endFeed(source.step());
            scanning++;
            shard = 0;
        }
    }
}
