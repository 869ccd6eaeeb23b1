package org.flinkcypher.jobs.source.mapping;

import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, with what its files have shown.
 *
 * @param names the spelling of each column
 * @param textConversions by property, for the columns of CSV files
 * @param key for each column of the key
 * @param ends for each column of the start, and of the end
 * @param foreignKey whether its rows are those of a node table too
 */
public record TableMapping(
        TableDefinition definition,
        List<String> names,
        Map<String, Conversion> textConversions,
        EventTimes times,
        List<KeyColumns> key,
        List<List<KeyColumns>> ends,
        boolean foreignKey,
        long skipThrough)
        implements Mapping {

    @Override
    public String table() {
        return definition.name();
    }

    @Override
    public ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape) {
        return new TableWriter(this, request, file, shape);
    }
}
