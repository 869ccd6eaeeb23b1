package org.flinkcypher.plan.physical;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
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

    @Override
    public boolean isReadOnce() {
        return !continuous;
    }

    @Override
    public OptionalInt seek(TableSchema nodes, Field field, List<Expression> values) {
        GraphIndex index = indexOf(nodes, Field.ID);
        int column = index.columns().indexOf(field);
        ImportSpec.Property property = column == 0
                ? null
                : column > 0
                        ? new ImportSpec.Property(index, column, null)
                        : new ImportSpec.Property(index, KnownProperties.mapAmong(index.columns()), field.property());
        return OptionalInt.of(steps.add(
                new ImportSpec(index, true, new ImportSpec.Sought(property, values)),
                List.of(),
                new Dataflow.Label(
                        "NodeSeek",
                        nodes.name() + " by " + (column == 0 ? "id()" : field.property()),
                        "none, reads the job's index")));
    }

    private GraphIndex indexOf(TableSchema table, Field key) {
        return new GraphIndex(table.name(), TableColumns.keyedBy(key, table, TableColumns.all(table, schema)));
    }

    private Flow imported(TableSchema table, Field key, boolean scans) {
        List<Field> fields = indexOf(table, key).columns();
        int step = steps.add(
                new ImportSpec(indexOf(table, key), scans, null),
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
