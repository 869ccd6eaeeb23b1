package org.flinkcypher.jobs.source.survey;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.Location;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileListing;
import org.jspecify.annotations.Nullable;

/** Drafts a definition from the names of files and columns and, where those do not tell, from the values. */
public final class Draft {
    private static final int SAMPLED_ENDS = 1000;
    private static final int MOST_KEYS = 200_000;
    private static final double LEAST_SHARE = 0.8;
    private static final String IMPLIED = "Node";

    private static final String FROM_DATABASE = """
        # To follow a database, add its topic to a table's sources: {topic: NAME, servers: HOST, format: debezium}.
        # Give the connector provide.transaction.metadata=true, so that no stall can split a transaction.""";

    private final @Nullable Path savedIn;
    private final DraftFiles files;
    private final Map<DraftTable, String> nodeKeys = new LinkedHashMap<>();
    private final Map<DraftTable, Set<Object>> keyValues = new HashMap<>();
    private final List<String> nodes = new ArrayList<>();
    private final List<String> relationships = new ArrayList<>();

    private Draft(@Nullable Path savedIn, List<DataFile> found) {
        this.savedIn = savedIn;
        files = new DraftFiles(found);
    }

    /**
     * The YAML for a folder.
     *
     * @param savedIn the folder from which its paths lead; null for absolute ones, which work wherever it is saved
     */
    public static String of(String folder, @Nullable Path savedIn) {
        Path path = Paths.of(folder);
        Location at = new Location(folder, 0);
        try {
            if (!path.getFileSystem().exists(path)
                    || !path.getFileSystem().getFileStatus(path).isDir()) {
                throw new DefinitionException(at, "There is no such folder");
            }
            Draft draft = new Draft(savedIn, FileListing.list(path));
            if (draft.files.tables().isEmpty() && draft.files.elementLogs.isEmpty()) {
                throw new DefinitionException(
                        at,
                        ("The folder holds no table that can be read. " + String.join(". ", draft.files.leftOut))
                                .strip());
            }
            return draft.yaml();
        } catch (IOException failed) {
            throw new DefinitionException(at, "The folder cannot be read: " + failed.getMessage());
        }
    }

    private String yaml() {
        List<DraftTable> unnamed = files.tables().stream()
                .filter(table -> table.namedEnds().isEmpty())
                .toList();
        unnamed.forEach(table -> table.ownKey().ifPresent(key -> addNodeTable(table, key)));
        for (DraftTable table : unnamed) {
            if (table.ownKey().isEmpty() && ends(table).isEmpty()) {
                addNodeTable(table, table.columns().get(0));
            }
        }
        for (DraftTable table : files.tables()) {
            if (nodeKeys.containsKey(table)) {
                writeNodes(table, nodeKeys.get(table));
            } else if (!ends(table).isEmpty()) {
                writeRelationships(table, ends(table));
            }
        }
        List<String> lines = new ArrayList<>(List.of("# A draft: check the labels, keys and endpoints."));
        files.leftOut.forEach(reason -> lines.add("# Left out: " + reason.replaceAll("[\\p{Cc}\\u2028\\u2029]", "?")));
        if (!files.elementLogs.isEmpty()) {
            lines.add("elements: "
                    + list(files.elementLogs.stream().map(this::path).toList()));
        }
        section("nodes:", nodes, lines);
        section("relationships:", relationships, lines);
        lines.add(FROM_DATABASE);
        return String.join("\n", lines);
    }

    private void addNodeTable(DraftTable table, String key) {
        if (nodeKeys.keySet().stream().anyMatch(other -> other.label().equals(table.label()))) {
            files.leftOut.add(table.files.get(0).file().shown() + ": Another file gives the label " + table.label());
        } else {
            nodeKeys.put(table, key);
        }
    }

    /** The columns of a relationship's ends, or none. */
    private List<String> ends(DraftTable table) {
        if (!table.namedEnds().isEmpty()) {
            return table.namedEnds();
        }
        List<String> references = table.columns().stream()
                .filter(column ->
                        byColumnName(column).isPresent() || column.matches("(?i).*(_|\\.| |(?-i)\\p{Ll}I)i?d( #\\d+)?"))
                .toList();
        return table.ownKey().isEmpty() && references.size() >= 2 ? references.subList(0, 2) : List.of();
    }

    private void writeNodes(DraftTable table, String key) {
        nodes.add("  - label: " + text(table.label()));
        nodes.add("    source: " + source(table));
        nodes.add("    key: " + reference(table, key));
        timing(table, nodes);
        for (String column : table.columns()) {
            Optional<DraftTable> target = column.equals(key) ? Optional.empty() : byColumnName(column);
            if (target.isPresent()) {
                List<String> words = DraftTable.words(column).stream()
                        .filter(word -> !word.equals("id"))
                        .toList();
                relationships.add("  - type: " + text("HAS_" + type(words)));
                relationships.add("    source: " + source(table));
                relationships.add("    from: " + endpoint(table.label(), table, key));
                relationships.add("    to: " + endpoint(target.get().label(), table, column));
                relationships.add("    key: " + reference(table, key));
                List<String> others = table.columns().stream()
                        .filter(other -> !other.equals(key) && !other.equals(column))
                        .map(other -> reference(table, other))
                        .toList();
                if (!others.isEmpty()) {
                    relationships.add("    ignore: " + list(others));
                }
                timing(table, relationships);
            }
        }
    }

    private void writeRelationships(DraftTable table, List<String> ends) {
        List<String> words = new ArrayList<>(table.words);
        Optional<DraftTable> first = takeNoun(words, true);
        Optional<DraftTable> last = first.isEmpty() ? Optional.empty() : takeNoun(words, false);
        String from = label(table, ends.get(0), last.isEmpty() ? Optional.empty() : first);
        String to = label(table, ends.get(1), last);
        relationships.add("  - type: " + text(type(last.isEmpty() || words.isEmpty() ? table.words : words)));
        relationships.add("    source: " + source(table));
        relationships.add("    from: " + endpoint(from, table, ends.get(0)));
        relationships.add("    to: " + endpoint(to, table, ends.get(1)));
        if (table.ownKey().isPresent() || table.column("op").isPresent()) {
            List<String> key = table.ownKey().map(List::of).orElse(ends);
            relationships.add("    key: "
                    + list(key.stream().map(column -> reference(table, column)).toList()));
        }
        timing(table, relationships);
    }

    /** Takes the name of a node table off one end of a name such as {@code person_knows_person}. */
    private Optional<DraftTable> takeNoun(List<String> words, boolean atStart) {
        for (int count = words.size() - (atStart ? 1 : 0); count > 0; count--) {
            List<String> part = atStart ? words.subList(0, count) : words.subList(words.size() - count, words.size());
            Optional<DraftTable> table = byNoun(DraftTable.singular(String.join("", part)));
            if (table.isPresent()) {
                part.clear();
                return table;
            }
        }
        return Optional.empty();
    }

    private String label(DraftTable table, String column, Optional<DraftTable> byFileName) {
        return byFileName
                .or(() -> byColumnName(column))
                .or(() -> byValues(table, column))
                .map(DraftTable::label)
                .orElseGet(() -> {
                    List<String> words = DraftTable.words(column.replaceFirst(" #\\d+$", ""));
                    boolean named = table.namedEnds().isEmpty() && words.size() > 1;
                    return named ? new DraftTable(words.subList(0, words.size() - 1), false).label() : IMPLIED;
                });
    }

    /** As in {@code customer_id}, {@code Person.id} or {@code from_account_id}. */
    private Optional<DraftTable> byColumnName(String column) {
        String name = Names.loose(column).replaceFirst("#\\d+$", "").replace(".", "");
        return nodeKeys.keySet().stream()
                .filter(table -> name.endsWith(table.noun() + "id")
                        || name.endsWith(table.noun() + Names.loose(Objects.requireNonNull(nodeKeys.get(table)))))
                .max(Comparator.comparingInt(table -> table.noun().length()));
    }

    private Optional<DraftTable> byNoun(String noun) {
        return nodeKeys.keySet().stream()
                .filter(table -> table.noun().equals(noun))
                .findFirst();
    }

    /** Of the node tables that hold most of the values, the one that holds the most, and then the smallest. */
    private Optional<DraftTable> byValues(DraftTable table, String column) {
        Set<Object> values = table.values(column, SAMPLED_ENDS);
        Map<DraftTable, Long> held = new LinkedHashMap<>();
        nodeKeys.forEach((candidate, key) -> {
            Set<Object> keys = keyValues.computeIfAbsent(candidate, unused -> candidate.values(key, MOST_KEYS));
            long count = values.stream().filter(keys::contains).count();
            if (count > 0
                    && (count >= LEAST_SHARE * values.size() || keys.size() == MOST_KEYS || nodeKeys.size() == 1)) {
                held.put(candidate, count * (MOST_KEYS + 1) - keys.size());
            }
        });
        return held.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    private static void timing(DraftTable table, List<String> lines) {
        Optional<String> op = table.column("op");
        table.column("time", "timestamp", "at", "ts")
                .ifPresent(time -> lines.add(
                        op.isPresent()
                                ? "    time: " + text(time)
                                : "    # time: " + text(time) + "   # for 'watch' to replay the rows in time"));
        op.ifPresent(column -> lines.add("    op: " + text(column)));
    }

    private String source(DraftTable table) {
        return list(table.files.stream()
                .sorted(Comparator.comparingInt(file -> file.columns().size()))
                .map(file -> table.isEdgeList
                        ? "{path: " + path(file.file()) + ", format: " + FileFormats.EDGE_LIST + "}"
                        : path(file.file()))
                .toList());
    }

    private String path(DataFile file) {
        return text(Paths.written(file.path(), savedIn));
    }

    private static String endpoint(String label, DraftTable table, String column) {
        return "{label: " + text(label) + ", column: " + reference(table, column) + "}";
    }

    /** Columns of one name are told apart by position. */
    private static String reference(DraftTable table, String column) {
        String name = column.replaceFirst(" #\\d+$", "");
        boolean repeated = table.columns().stream().anyMatch(other -> other.startsWith(name + " #"));
        return repeated || table.isEdgeList
                ? String.valueOf(table.files.get(0).columns().indexOf(column) + 1)
                : text(column);
    }

    private static String type(List<String> words) {
        return String.join("_", words).toUpperCase(Locale.ROOT);
    }

    private static String list(List<String> items) {
        return items.size() == 1 ? items.get(0) : items.stream().collect(Collectors.joining(", ", "[", "]"));
    }

    /** A JSON string is also YAML. */
    private static String text(String value) {
        return value.matches("[\\p{L}\\p{N}_/][\\p{L}\\p{N}_./-]*") ? value : new TextNode(value).toString();
    }

    private static void section(String title, List<String> entries, List<String> lines) {
        if (!entries.isEmpty()) {
            lines.add(title);
            lines.addAll(entries);
        }
    }
}
