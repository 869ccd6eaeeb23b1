package org.flinkcypher.worker;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.ExportSpec;
import org.flinkcypher.operator.GraphIndex;
import org.flinkcypher.operator.ImportSpec;
import org.flinkcypher.state.index.VersionedCsr;
import org.jspecify.annotations.Nullable;

/** The indexes that the main plan exports to later plans, with the versions that some reader still needs. */
final class KeptGraph {
    private static final int MOST_LOOKUPS = 16;

    /** Readers that are behind may keep so many changes alive. */
    private static final long MOST_ROWS_KEPT = Runtime.getRuntime().maxMemory() / 2048;

    private final PlanRunner main;
    private final Map<GraphIndex, Integer> exports = new HashMap<>();

    /** The least recently used first. */
    private final Map<ImportSpec.Property, PropertyLookup> lookups = new LinkedHashMap<>(MOST_LOOKUPS, 1, true);

    private long forgottenThrough = Snapshots.INITIAL;

    KeptGraph(PlanRunner main) {
        this.main = main;
        for (Step step : main.dataflow().steps()) {
            if (step.spec() instanceof ExportSpec export) {
                exports.put(export.index(), step.inputs().get(0).step());
            }
        }
    }

    VersionedCsr index(GraphIndex index) {
        return Objects.requireNonNull(main.indexOf(Objects.requireNonNull(exports.get(index))));
    }

    long wholeThrough() {
        return main.finishedThrough();
    }

    boolean canShow(long snapshot) {
        return snapshot >= forgottenThrough;
    }

    boolean keepsTooMuch() {
        return main.indexes().stream().mapToLong(VersionedCsr::rowsInVersions).sum() > MOST_ROWS_KEPT;
    }

    /** Promises that nobody will read an earlier snapshot. */
    void forgetThrough(long snapshot) {
        if (snapshot > forgottenThrough) {
            forgottenThrough = snapshot;
            lookups.values().forEach(lookup -> lookup.advanceTo(snapshot));
            main.indexes().forEach(index -> index.forgetThrough(snapshot));
        }
    }

    /**
     * The ids of at least those nodes that have one of the values when a plan starts. The first plan that asks for a property
     * builds its lookup. Null where that shows only later snapshots.
     */
    long @Nullable [] candidates(ImportSpec.Property property, List<?> values, PlanRunner reader) {
        PropertyLookup lookup = lookups.get(property);
        if (lookup == null) {
            lookup = PropertyLookup.build(index(property.nodes()), property, reader);
            // Another plan may have built one while this was pausing.
            PropertyLookup twin = lookups.put(property, lookup);
            if (twin != null) {
                twin.close();
            } else if (lookups.size() > MOST_LOOKUPS) {
                Objects.requireNonNull(
                                lookups.remove(lookups.keySet().iterator().next()))
                        .close();
            }
        }
        return lookup.candidates(values, reader.installedAt());
    }

    void close() {
        lookups.values().forEach(PropertyLookup::close);
        lookups.clear();
    }
}
