package org.flinkcypher.worker;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.state.column.Batch;

/** Gives the store's changes to the steps of a plan that scan its tables. */
final class ScanInputs {
    private final PlanRunner plan;
    private final List<List<Scan>> byTable = new ArrayList<>();

    private record Scan(int step, int[] columns) {}

    ScanInputs(PlanRunner plan) {
        this.plan = plan;
        List<Step> steps = plan.dataflow().steps();
        for (TableProjection table : plan.dataflow().tables()) {
            List<Scan> scans = new ArrayList<>();
            for (int step = 0; step < steps.size(); step++) {
                if (steps.get(step).spec() instanceof ScanSpec scan
                        && scan.table().equals(table.table())) {
                    scans.add(new Scan(
                            step,
                            scan.fields().stream()
                                    .mapToInt(table.fields()::indexOf)
                                    .toArray()));
                }
            }
            byTable.add(scans);
        }
    }

    void feed(long snapshot, int table, Batch changes) {
        for (Scan scan : byTable.get(table)) {
            plan.feed(scan.step(), snapshot, changes.select(scan.columns()));
        }
    }

    void end(int table) {
        byTable.get(table).forEach(scan -> plan.endFeed(scan.step()));
    }

    void endAll() {
        for (int table = 0; table < byTable.size(); table++) {
            end(table);
        }
    }
}
