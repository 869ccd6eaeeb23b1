package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.definition.TableDefinition.Choice;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.KeyColumns;

/** The {@link KeyColumns} of each kind of node: a node table's key, or all the endpoints that imply a label. */
final class NodeKeys {
    private final Map<String, List<KeyColumns>> byTable = new HashMap<>();

    NodeKeys(List<BoundTable> tables, SourceFiles files) {
        for (BoundTable table : tables) {
            Set<TableFile> finite = Set.copyOf(files.of(table.definition().sources(), false));
            add(table, finite, table.definition().name(), table.definition().key());
            for (Endpoint end : table.definition().ends()) {
                if (end.implied()) {
                    add(table, finite, end.table(), end.columns());
                }
            }
        }
    }

    List<KeyColumns> of(String table, int width) {
        return byTable.computeIfAbsent(
                table, unused -> Stream.generate(KeyColumns::new).limit(width).toList());
    }

    List<List<KeyColumns>> ofEnds(TableDefinition table) {
        return table.ends().stream()
                .map(end -> of(end.table(), end.columns().size()))
                .toList();
    }

    /** A key column that is also an endpoint is read as that endpoint, unless that may be in other tables too. */
    List<KeyColumns> ofKey(TableDefinition table) {
        List<KeyColumns> parts = new ArrayList<>(of(table.name(), table.key().size()));
        for (Endpoint end : table.ends()) {
            for (int part = 0; part < parts.size(); part++) {
                int index = end.columns().indexOf(table.key().get(part));
                if (index >= 0 && end.choice().equals(Choice.NONE)) {
                    parts.set(part, of(end.table(), end.columns().size()).get(index));
                }
            }
        }
        return parts;
    }

    private void add(BoundTable table, Set<TableFile> finite, String owner, List<String> names) {
        for (int part = 0; part < names.size(); part++) {
            KeyColumns keys = of(owner, names.size()).get(part);
            ColumnType type = table.definition().types().get(names.get(part));
            if (ColumnType.of(ColumnType.Scalar.INTEGER).equals(type)) {
                keys.declareIntegers();
            } else if (ColumnType.of(ColumnType.Scalar.STRING).equals(type)) {
                keys.declareText(true);
            }
            for (TableFile file : table.files()) {
                String column = table.columns(file).find(names.get(part));
                if (column != null && finite.contains(file)) {
                    keys.add(file, column);
                }
            }
        }
    }
}
