package org.flinkcypher.jobs.source.survey;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.TableFile;

/** Files of one name and one set of columns, which will be one table. */
final class DraftTable {
    private static final List<String> CHANGE_COLUMNS = List.of("time", "op");
    private static final List<List<String>> END_WORDS = List.of(
            List.of("src", "dst"),
            List.of("source", "target"),
            List.of("source", "destination"),
            List.of("from", "to"),
            List.of("origin", "destination"),
            List.of("payer", "payee"),
            List.of("sender", "receiver"),
            List.of("sender", "recipient"),
            List.of("follower", "followee"),
            List.of("child", "parent"),
            List.of("start", "end"));

    /** The words of the files' name, in lower case. */
    final List<String> words;

    final List<TableFile> files = new ArrayList<>();
    final boolean isEdgeList;

    DraftTable(List<String> words, boolean isEdgeList) {
        this.words = words;
        this.isEdgeList = isEdgeList;
    }

    static List<String> words(String name) {
        return Stream.of(name.replaceAll("(\\p{Ll})(\\p{Lu})", "$1 $2")
                        .toLowerCase(Locale.ROOT)
                        .split("[^\\p{L}\\p{N}]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** The columns that a file of changes shares with the file that it changes. */
    static Set<String> shape(TableFile file) {
        return file.columns().stream()
                .map(Names::loose)
                .filter(column -> !CHANGE_COLUMNS.contains(column))
                .collect(Collectors.toSet());
    }

    static String singular(String word) {
        if (word.equals("people")) {
            return "person";
        }
        if (word.endsWith("ies") && !word.matches("movies|series|species|cookies")) {
            return word.substring(0, word.length() - "ies".length()) + "y";
        }
        return word.replaceFirst("(?<=ss|x|ch|sh)es$|(?<=.[^su])s$", "");
    }

    List<String> columns() {
        return files.stream()
                .flatMap(file -> file.columns().stream())
                .filter(column -> !column.isEmpty())
                .distinct()
                .toList();
    }

    /** What one row is, such as {@code orderitem} for {@code order_items.csv}. */
    String noun() {
        return singular(String.join("", words));
    }

    String label() {
        List<String> parts = new ArrayList<>(words);
        parts.set(parts.size() - 1, singular(parts.get(parts.size() - 1)));
        return parts.stream()
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining());
    }

    Optional<String> column(String... looseNames) {
        return Stream.of(looseNames)
                .flatMap(name ->
                        columns().stream().filter(column -> Names.loose(column).equals(name)))
                .findFirst();
    }

    Optional<String> ownKey() {
        return isEdgeList ? Optional.empty() : column("id", noun() + "id", noun() + ".id", "key", "uuid", "guid");
    }

    /** Two columns such as {@code src} and {@code dst}, or {@code from_account} and {@code to_account}; or none. */
    List<String> namedEnds() {
        if (isEdgeList) {
            return columns().subList(0, 2);
        }
        for (List<String> pair : END_WORDS) {
            for (String from : columns()) {
                List<String> turned = words(from).stream()
                        .map(word -> word.equals(pair.get(0)) ? pair.get(1) : word)
                        .toList();
                Optional<String> to = turned.equals(words(from)) ? Optional.empty() : column(String.join("", turned));
                if (to.isPresent() && !holdsTimes(from)) {
                    return List.of(from, to.get());
                }
            }
        }
        return List.of();
    }

    /** The first values of a column, as keys. */
    Set<Object> values(String column, int limit) {
        Set<Object> values = new HashSet<>();
        int[] rows = {0};
        for (TableFile file : files) {
            if (file.columns().contains(column) && rows[0] < limit) {
                FileScan.all(file, List.of(column), (row, reader) -> {
                    Object value = row.get(0);
                    if (value != null) {
                        values.add(Ids.canonical(value));
                    }
                    return ++rows[0] < limit;
                });
            }
        }
        return values;
    }

    private boolean holdsTimes(String column) {
        return words(column).stream().anyMatch(word -> word.matches("date|time|at|valid|year|day"))
                || values(column, 1).stream().anyMatch(value -> value.toString().matches("\\d+[-/:]\\d+[-/:]\\d+.*"));
    }
}
