package org.flinkcypher.worker;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.ImportSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a plan that was installed while the job runs from the graph's indexes: first their rows as of that snapshot, a
 * shard at a time, and then their changes, for as long as it takes to catch up.
 */
final class Imports implements Feed {
    private final PlanRunner plan;
    private final KeptGraph graph;
    private final boolean follows;
    private final List<Import> imports = new ArrayList<>();
    private int scanning;
    private int shard;
    private boolean isScanned;

    private record Import(int step, VersionedCsr index, boolean scans, ImportSpec.@Nullable Sought sought) {}

    /** @param follows false for a plan that runs once */
    Imports(PlanRunner plan, KeptGraph graph, boolean follows) {
        this.plan = plan;
        this.graph = graph;
        this.follows = follows;
        for (int step = 0; step < plan.dataflow().steps().size(); step++) {
            if (plan.step(step).spec() instanceof ImportSpec spec) {
                boolean isRead = plan.step(step).isRead();
                imports.add(new Import(step, graph.index(spec.index()), spec.scans() && isRead, spec.sought()));
            }
        }
        imports.sort(Comparator.comparing(Import::scans));
    }

    @Override
    public boolean step(long limit) {
        long whole = graph.wholeThrough();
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
        for (Import source :
                Iterables.filter(imports, source -> plan.step(source.step()).isRead())) {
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
        BiConsumer<long[], Batch> out =
                (keys, rows) -> plan.feed(source.step(), Snapshots.INITIAL, new KeyedRows(keys, rows).withKeyColumn());
        long[] ids = source.scans() && shard == 0 ? soughtIds(source) : null;
        if (ids != null) {
            source.index().copy(plan.installedAt(), ids, out);
        } else if (source.scans() && shard < source.index().shardCount()) {
            source.index().scan(plan.installedAt(), shard++, out);
            return;
        }
        plan.endFeed(source.step());
        scanning++;
        shard = 0;
    }

    /** Null where all nodes must be read. */
    private long @Nullable [] soughtIds(Import source) {
        ImportSpec.Sought sought = source.sought();
        if (sought == null) {
            return null;
        }
        List<?> values = sought.values().stream()
                .map(value -> ((Expression.Literal) value).value())
                .toList();
        return sought.property() != null
                ? graph.candidates(sought.property(), values, plan)
                : values.stream()
                        .map(Equality::canonical)
                        .filter(Long.class::isInstance)
                        .mapToLong(Long.class::cast)
                        .distinct()
                        .toArray();
    }
}
