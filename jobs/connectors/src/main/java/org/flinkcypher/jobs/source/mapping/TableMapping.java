package org.flinkcypher.jobs.source.mapping;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.cell.Names;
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

    /** With more spellings, which count for the columns that have none yet. */
    public TableMapping withFurtherNames(Collection<String> further) {
        Set<String> known = names.stream().map(Names::loose).collect(Collectors.toSet());
        List<String> all = new ArrayList<>(names);
        further.stream().filter(name -> !known.contains(Names.loose(name))).forEach(all::add);
        return new TableMapping(definition, all, textConversions, times, key, ends, foreignKey, skipThrough);
    }

    @Override
    public String table() {
        return definition.name();
    }

    @Override
    public ChangeWriter writer(SourceRequest request, @Nullable TableFile file, RowShape shape) {
        return new TableWriter(this, request, file, shape);
    }
}
