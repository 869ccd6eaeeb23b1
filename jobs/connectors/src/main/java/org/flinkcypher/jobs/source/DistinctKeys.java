package org.flinkcypher.jobs.source;

import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.TableFile;

/** Refuses an endpoint that goes by its key alone where two of its node tables start out with the same key. */
final class DistinctKeys {
    private DistinctKeys() {}

    static void check(List<BoundTable> tables) {
        Map<String, BoundTable> byName =
                Maps.uniqueIndex(tables, table -> table.definition().name());
        Set<Set<String>> checked = new HashSet<>();
        for (BoundTable edges : tables) {
            for (Endpoint end : edges.definition().ends()) {
                for (String rival : end.choice().rivals()) {
                    if (checked.add(Set.of(end.table(), rival))) {
                        check(
                                Objects.requireNonNull(byName.get(end.table())),
                                Objects.requireNonNull(byName.get(rival)),
                                edges.definition());
                    }
                }
            }
        }
    }

    private static void check(BoundTable one, BoundTable other, TableDefinition edges) {
        boolean isSmaller = BoundTable.rows(one.files()) < BoundTable.rows(other.files());
        Set<Object> keys = new HashSet<>();
        forEachInitialKey(isSmaller ? one : other, keys::add);
        forEachInitialKey(isSmaller ? other : one, key -> {
            if (keys.contains(key)) {
                throw new DefinitionException(
                        edges.at(),
                        one.definition().name() + " and " + other.definition().name() + " both have the key "
                                + BadDataException.quote(key)
                                + ", so a key does not tell which is meant. Name the column that holds the endpoint's label under 'labelColumn'");
            }
        });
    }

    private static void forEachInitialKey(BoundTable table, Consumer<Object> action) {
        for (TableFile file : table.files()) {
            List<String> columns = table.definition().key().stream()
                    .map(table.columns(file)::find)
                    .filter(Objects::nonNull)
                    .toList();
            if (!table.isTimed(file)
                    && columns.size() == table.definition().key().size()) {
                FileScan.all(file, columns, (row, reader) -> {
                    List<Object> parts = IntStream.range(0, columns.size())
                            .mapToObj(row::get)
                            .filter(Objects::nonNull)
                            .toList();
                    if (parts.size() == columns.size()) {
                        action.accept(Ids.canonical(parts));
                    }
                    return true;
                });
            }
        }
    }
}
