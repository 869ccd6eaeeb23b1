package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.graph.change.DecimalProperties;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.FileColumns;

/**
 * The properties of a table that its definition, its files or its streams make decimals.
 *
 * @param otherwiseDeclared those that {@code types} makes something else
 */
record DecimalColumns(Set<String> known, List<StreamSource> streams, Set<String> otherwiseDeclared)
        implements DecimalProperties {
    static DecimalColumns of(BoundTable table) {
        Set<String> known = new HashSet<>();
        Set<String> otherwiseDeclared = new HashSet<>();
        List<FileColumns> spellings =
                new ArrayList<>(List.of(new FileColumns(table.definition(), table.names(), null)));
        for (TableFile file : table.files()) {
            FileColumns columns = table.columns(file);
            spellings.add(columns);
            for (String column : file.columns()) {
                String property = columns.propertyOf(column);
                if (property != null && file.type(column).holdsDecimals()) {
                    known.add(property);
                }
            }
        }
        for (FileColumns columns : spellings) {
            table.definition().types().forEach((name, type) -> {
                String property = columns.propertyOf(columns.find(name));
                if (property != null) {
                    (type.holdsDecimals() ? known : otherwiseDeclared).add(property);
                }
            });
        }
        List<StreamSource> streams = table.definition().sources().stream()
                .filter(StreamSource.class::isInstance)
                .map(StreamSource.class::cast)
                .toList();
        return new DecimalColumns(known, streams, otherwiseDeclared);
    }

    @Override
    public Set<String> names() {
        Set<String> names = new HashSet<>(known);
        streams.forEach(stream -> names.addAll(stream.decimalColumns()));
        names.removeAll(otherwiseDeclared);
        return names;
    }
}
