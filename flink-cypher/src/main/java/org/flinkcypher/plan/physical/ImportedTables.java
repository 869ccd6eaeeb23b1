package org.flinkcypher.plan.physical;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.operator.GraphIndex;
import org.flinkcypher.operator.ImportSpec;
import org.jspecify.annotations.Nullable;

/** For a plan that is installed in a running job: the indexes that {@link GraphSteps#exportAll} has kept. */
record ImportedTables(GraphSchema schema, boolean continuous, StepList steps, TableColumns columns)
        implements TableSteps {
    @Override
    public Flow rows(TableSchema table, List<Field> read, @Nullable Field placedBy) {
        List<Field> keys = TableColumns.keys(table);
        return imported(table, placedBy != null && keys.contains(placedBy) ? placedBy : keys.get(0), true);
    }

    @Override
    public Optional<Flow> index(TableSchema table, Field key) {
        return Optional.of(imported(table, key, false));
    }

    @Override
    public boolean isAlwaysIndexed(TableSchema table) {
        return true;
    }

    private Flow imported(TableSchema table, Field key, boolean scans) {
        List<Field> fields = TableColumns.keyedBy(key, table, TableColumns.all(table, schema));
        int step = steps.add(
                new ImportSpec(new GraphIndex(table.name(), fields), scans),
                List.of(),
                new Dataflow.Label(scans ? "Scan" : "Index", GraphSteps.by(table, key), "none, reads the job's index"));
        boolean changing = continuous && schema.canChange(table);
        return new Flow(
                step,
                columns.variables(fields),
                Set.of(columns.variable(key)),
                new Flow.Traits(changing, changing, true, true));
    }
}
