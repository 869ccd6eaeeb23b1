package org.flinkcypher.jobs.source;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.Names;

/** Refuses a table whose key is not that of its start: its changes would miss the stored rows, or hit others. */
record StartKeys(StoredGraph start, TableSchema stored, BoundTable table) {
    /** Returns a warning where a snapshot of format 1 leaves it open. */
    Optional<String> check() {
        Optional<List<String>> recorded = start.key(stored.name());
        if (recorded.isEmpty()) {
            return stored.rows() == 0 ? Optional.empty() : checkByIds();
        }
        if (!loose(recorded.get()).equals(loose(table.keyNames()))) {
            throw differs(recorded.get().toString());
        }
        return Optional.empty();
    }

    private Optional<String> checkByIds() {
        Function<List<String>, OptionalDouble> shareKeyedBy = start.keyEvidence(stored.name());
        OptionalDouble share = shareKeyedBy.apply(
                table.keyNames().stream().map(this::storedName).toList());
        if (share.orElse(0) == 1) {
            return Optional.empty();
        }
        Optional<String> found = stored.properties().keySet().stream()
                .filter(name -> shareKeyedBy.apply(List.of(name)).orElse(0) == 1)
                .findFirst();
        // A column that the start lacks may be its key under a new name, unless the old one is there too.
        if (found.isPresent() && (share.isPresent() || table.keyNames().size() > 1 || hasColumn(found.get()))) {
            throw differs(List.of(found.get()).toString());
        }
        if (share.orElse(1) == 0) {
            throw differs("another");
        }
        return Optional.of("The start does not record the key of " + stored.name() + ", and its rows do not confirm "
                + table.keyNames() + ". Make sure that it was written with the same key.");
    }

    private String storedName(String column) {
        return stored.properties().keySet().stream()
                .filter(name -> !stored.properties().containsKey(column)
                        && Names.loose(name).equals(Names.loose(column)))
                .findFirst()
                .orElse(column);
    }

    private boolean hasColumn(String name) {
        return table.files().stream().anyMatch(file -> loose(file.columns()).contains(Names.loose(name)));
    }

    private DefinitionException differs(String before) {
        return new DefinitionException(
                table.definition().at(),
                "The key of " + stored.name() + " is " + table.keyNames() + ", but that of the start is " + before
                        + ". Use the start's key, or write the snapshot again with this one");
    }

    private static List<String> loose(List<String> names) {
        return names.stream().map(Names::loose).toList();
    }
}
