package org.flinkcypher.jobs.source.mapping;

import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** An element log is two open tables: all its nodes, and all its relationships. */
public record ElementMapping(String table, long skipThrough) implements Mapping {
    public static final String NODES = "$nodes";
    public static final String RELATIONSHIPS = "$relationships";
    public static final String TIME = "time";

    public static List<TableSchema> schemas(boolean changing, long rows) {
        return List.of(
                new TableSchema(NODES, TableSchema.Kind.NODES, List.of(), true, Map.of(), true, "", "", changing, rows),
                new TableSchema(
                        RELATIONSHIPS,
                        TableSchema.Kind.RELATIONSHIPS,
                        List.of(),
                        true,
                        Map.of(),
                        true,
                        NODES,
                        NODES,
                        changing,
                        rows));
    }

    @Override
    public ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape) {
        return new ElementWriter(request.builder(table), table.equals(NODES), skipThrough, shape);
    }
}
