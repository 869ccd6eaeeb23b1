package org.flinkcypher.jobs.sql;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.factories.FactoryUtil;
import org.flinkcypher.api.CypherGraph;
import org.flinkcypher.api.Elements;
import org.flinkcypher.api.TableStreams;

/** The declaration of a graph: a table without columns, whose options say which tables hold its elements. */
final class GraphTable {
    static final String CONNECTOR = "cypher-graph";

    private static final Pattern OPTION = Pattern.compile("(nodes|relationships)\\.([^.]+)(?:\\.(.+))?");

    private final ObjectPath path;
    private final List<ElementTable> tables;

    GraphTable(ObjectPath path, Map<String, String> options) {
        this.path = path;
        // Sorted, since the order of a table's options is arbitrary, and the plan follows that of the tables.
        Map<String, ElementTable> byPrefix = new TreeMap<>();
        options.forEach((key, value) -> {
            Matcher option = OPTION.matcher(key);
            if (option.matches()) {
                byPrefix.computeIfAbsent(
                                option.group(1) + "." + option.group(2), prefix -> new ElementTable(prefix, options))
                        .allow(key, option.group(3));
            } else if (!key.equals(FactoryUtil.CONNECTOR.key())) {
                throw new ValidationException("Unknown option '" + key
                        + "'. Those of a graph start with 'nodes.LABEL' or 'relationships.TYPE'");
            }
        });
        if (byPrefix.isEmpty()) {
            throw new ValidationException(
                    "A graph needs an option 'nodes.LABEL' or 'relationships.TYPE' that names a table");
        }
        tables = List.copyOf(byPrefix.values());
    }

    /** In which the names of its tables are looked up. */
    String database() {
        return path.getDatabaseName();
    }

    /** The graph without any rows. */
    CypherGraph outline(TableStreams reader) {
        return of(table -> table.outline(reader));
    }

    /** @param uid starts the uids of the tables' operators */
    CypherGraph read(TableStreams reader, String uid, boolean once) {
        return of(table -> table.read(reader, uid, once));
    }

    private CypherGraph of(Function<ElementTable, Elements> opener) {
        return CypherGraph.of(
                opener.apply(tables.get(0)), tables.stream().skip(1).map(opener).toArray(Elements[]::new));
    }
}
