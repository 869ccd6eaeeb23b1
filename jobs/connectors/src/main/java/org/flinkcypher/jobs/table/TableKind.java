package org.flinkcypher.jobs.table;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.definition.Setting;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.SourceKind;

/** Reads the entry of a Flink table connector in a graph definition. It loads none of Flink's table classes. */
public final class TableKind implements SourceKind {
    /** In an option's name or value, such as a JDBC address. */
    private static final Pattern SECRET =
            Pattern.compile("(?i)password|secret|token|jaas|credential|user-info|(api|access)[-._]?key|://[^/]*@");

    @Override
    public String key() {
        return "table";
    }

    @Override
    public Source read(Setting entry) {
        entry.allow("table", "options", "columns", "primaryKey", "disorder");
        Map<String, String> options = new HashMap<>();
        Set<String> secrets = new HashSet<>();
        entry.get("options").entries().forEach((name, value) -> {
            String text = value.expandedText();
            options.put(name, text);
            if (!text.isEmpty()
                    && (!text.equals(value.rawText())
                            || SECRET.matcher(name + "=" + text).find())) {
                secrets.add(text);
            }
        });
        if (!options.containsKey("connector")) {
            throw entry.get("options").wrong("The option 'connector' is missing");
        }
        return new ConnectorTable(
                entry.get("table").text(),
                new ConnectorTable.Options(options, secrets),
                entry.get("columns").entries().entrySet().stream()
                        .map(column -> column(column.getKey(), column.getValue()))
                        .toList(),
                entry.find("primaryKey").map(Setting::texts).orElse(List.of()),
                entry.find("disorder").map(Setting::millis).orElse(0L));
    }

    private static ConnectorTable.Column column(String name, Setting setting) {
        if (!setting.isMapping()) {
            return new ConnectorTable.Column(name, setting.text(), null);
        }
        setting.allow("type", "metadata");
        return new ConnectorTable.Column(
                name,
                setting.get("type").text(),
                setting.find("metadata").map(Setting::text).orElse(null));
    }
}
