package org.flinkcypher.jobs.source.mapping;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** An element log is two open tables: all its nodes, and all its relationships. */
public record ElementMapping(String table, Map<String, ColumnType> types, long skipThrough) implements Mapping {
    public static final String NODES = "$nodes";
    public static final String RELATIONSHIPS = "$relationships";
    public static final String TIME = "time";

    public static List<TableSchema> schemas(Map<String, ColumnType> types, boolean changing, long rows) {
        Map<String, Type> known = ImmutableMap.copyOf(Maps.transformValues(types, ColumnType::type));
        return List.of(
                new TableSchema(NODES, TableSchema.Kind.NODES, List.of(), true, known, true, "", "", changing, rows),
                new TableSchema(
                        RELATIONSHIPS,
                        TableSchema.Kind.RELATIONSHIPS,
                        List.of(),
                        true,
                        known,
                        true,
                        NODES,
                        NODES,
                        changing,
                        rows));
    }

    @Override
    public ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape) {
        return new ElementWriter(request.builder(table), table.equals(NODES), types, skipThrough, shape);
    }
}
