package org.flinkcypher.jobs.definition;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.jobs.definition.TableDefinition.Choice;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;

/** Reads {@code from} and {@code to}, once all node tables are known. */
final class EndpointReader {
    private final List<TableDefinition> nodeTables;
    private final Map<String, Integer> impliedKeyWidths = new HashMap<>();

    EndpointReader(Collection<TableDefinition> nodeTables) {
        this.nodeTables = List.copyOf(nodeTables);
    }

    /** One endpoint for each table that may hold the node. */
    List<Endpoint> read(Setting setting) {
        setting.allow("label", "column", "labelColumn");
        String labelColumn = setting.find("labelColumn").map(Setting::text).orElse(null);
        Map<String, String> labels = labelsByValue(setting.get("label"), labelColumn != null);
        List<String> columns = setting.get("column").texts();
        ListMultimap<String, String> valuesByTable = LinkedListMultimap.create();
        labels.forEach((value, label) -> tablesOf(label).forEach(table -> valuesByTable.put(table, value)));
        List<Endpoint> ends = new ArrayList<>();
        for (String table : valuesByTable.keySet()) {
            List<String> values = List.copyOf(valuesByTable.get(table));
            List<String> rivals = valuesByTable.keySet().stream()
                    .filter(other -> !other.equals(table))
                    .filter(other -> labelColumn == null || !Collections.disjoint(values, valuesByTable.get(other)))
                    .toList();
            Choice choice = labelColumn == null && rivals.isEmpty()
                    ? Choice.NONE
                    : new Choice(labelColumn, values, List.copyOf(labels.keySet()), rivals);
            ends.add(endpoint(setting, table, columns, choice));
        }
        return ends;
    }

    private static Map<String, String> labelsByValue(Setting label, boolean hasLabelColumn) {
        Map<String, String> labels = new LinkedHashMap<>();
        if (!label.isMapping()) {
            label.texts().forEach(name -> labels.put(name, name));
        } else if (hasLabelColumn && !label.entries().isEmpty()) {
            label.entries().forEach((value, name) -> labels.put(value, name.text()));
        } else {
            throw label.expected("a label, a list of them, or the label for each value of a 'labelColumn'");
        }
        return labels;
    }

    /** The table that a label names, or else all that have it, or else that of its implied nodes. */
    private List<String> tablesOf(String label) {
        List<String> holders = nodeTables.stream()
                .filter(table -> table.labels().contains(label))
                .map(TableDefinition::name)
                .toList();
        return holders.isEmpty() || holders.contains(label) ? List.of(label) : holders;
    }

    private Endpoint endpoint(Setting setting, String table, List<String> columns, Choice choice) {
        Optional<TableDefinition> nodes =
                nodeTables.stream().filter(other -> other.name().equals(table)).findAny();
        if (nodes.isEmpty() && choice.goesByKey()) {
            throw setting.wrong("No node table has the label '" + table + "', so no key tells whether a node is one."
                    + " Name the column that holds each node's label under 'labelColumn'");
        }
        int width = nodes.map(found -> found.key().size())
                .orElseGet(() -> impliedKeyWidths.computeIfAbsent(table, unused -> columns.size()));
        if (width != columns.size()) {
            throw setting.wrong("The key of '" + table + "' has " + width + (width == 1 ? " column" : " columns")
                    + ", but this endpoint gives " + columns.size());
        }
        return new Endpoint(table, columns, nodes.isEmpty(), choice);
    }
}
