package org.flinkcypher.jobs.sql;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.TimestampKind;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.types.Row;
import org.flinkcypher.api.ChangelogReader;
import org.flinkcypher.api.Elements;
import org.flinkcypher.api.TableStreams;
import org.jspecify.annotations.Nullable;

/** The options of a graph that start with one {@code nodes.LABEL} or {@code relationships.TYPE}. */
final class ElementTable {
    private static final List<String> OF_NODES = List.of("key", "labels", "time", "retain");
    private static final List<String> OF_RELATIONSHIPS = List.of("from", "to", "key", "type", "time", "retain");
    private static final Pattern ENDPOINT = Pattern.compile("\\s*([^()]*[^()\\s])\\s*\\((.+)\\)\\s*");
    private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

    private final String prefix;
    private final String name;
    private final boolean nodes;
    private final Map<String, String> options;

    ElementTable(String prefix, Map<String, String> options) {
        this.prefix = prefix;
        this.options = options;
        name = prefix.substring(prefix.indexOf('.') + 1);
        nodes = prefix.startsWith("nodes.");
    }

    /** @param setting what follows the prefix in the key */
    void allow(String key, @Nullable String setting) {
        List<String> known = nodes ? OF_NODES : OF_RELATIONSHIPS;
        if (setting != null && !known.contains(setting)) {
            throw new ValidationException(
                    "Unknown option '" + key + "'. After '" + prefix + ".' may follow " + String.join(", ", known));
        }
    }

    /** Without rows, and so without a window. */
    Elements outline(TableStreams reader) {
        Table table = table(reader);
        // Read only to refuse a wrong one.
        var unused = retain();
        return describe(reader.empty(table), table);
    }

    Elements read(TableStreams reader, String uid, boolean once) {
        Table table = table(reader);
        DataStream<Row> rows =
                reader.changelog(table, uid + "-table-" + name, key(table).length == 0 ? "'" + prefix + "'" : null);
        Elements elements = describe(rows, table);
        if (!once && !ChangelogReader.isBounded(rows)) {
            find("time").ifPresent(column -> requireWatermarks(table, column));
        }
        return retain().map(elements::retain).orElse(elements);
    }

    private Table table(TableStreams reader) {
        String path = options.get(prefix);
        if (path == null) {
            throw new ValidationException("The option '" + prefix + "', which names the table, is missing");
        }
        try {
            return reader.tables().from(path);
        } catch (ValidationException | SqlParserException missing) {
            throw new ValidationException(
                    "'" + prefix + "' must name a table or view of this catalog that is not TEMPORARY", missing);
        }
    }

    private Elements describe(DataStream<Row> rows, Table table) {
        Elements elements = nodes ? Elements.nodes(name, rows) : Elements.relationships(name, rows);
        if (!nodes) {
            endpoint("from", elements::from);
            endpoint("to", elements::to);
        } else if (key(table).length == 0) {
            throw new ValidationException("'" + prefix + ".key' is missing, and the table has no primary key");
        }
        find("labels").ifPresent(labels -> elements.labels(list(labels)));
        find("type").ifPresent(elements::labels);
        find("time").ifPresent(elements::time);
        return elements.key(key(table));
    }

    private String[] key(Table table) {
        return find("key")
                .map(ElementTable::list)
                .orElseGet(() -> table.getResolvedSchema()
                        .getPrimaryKey()
                        .map(UniqueConstraint::getColumns)
                        .orElse(List.of())
                        .toArray(String[]::new));
    }

    private void endpoint(String end, BiConsumer<String, String[]> out) {
        Matcher endpoint = ENDPOINT.matcher(find(end).orElse(""));
        if (!endpoint.matches()) {
            throw new ValidationException("'" + prefix + "." + end
                    + "' must give a label and the columns of its key, such as 'Account(payer)'");
        }
        out.accept(endpoint.group(1), list(endpoint.group(2)));
    }

    private Optional<Duration> retain() {
        Optional<Duration> window = Configuration.fromMap(options)
                .getOptional(
                        ConfigOptions.key(prefix + ".retain").durationType().noDefaultValue());
        if (window.isPresent() && window.get().toMillis() < 1) {
            throw new ValidationException("'" + prefix + ".retain' must be at least 1 ms");
        }
        return window;
    }

    /** Without them no snapshot would ever close. */
    private void requireWatermarks(Table table, String column) {
        LogicalType type = table.getResolvedSchema()
                .getColumn(column)
                .orElseThrow()
                .getDataType()
                .getLogicalType();
        if (!isEventTime(type)) {
            throw new ValidationException("The table of '" + prefix
                    + "' does not end, so it needs a WATERMARK FOR its time column '" + column + "'");
        }
    }

    private Optional<String> find(String setting) {
        return Optional.ofNullable(options.get(prefix + "." + setting));
    }

    private static String[] list(String text) {
        return COMMAS.splitToStream(text).toArray(String[]::new);
    }

    private static boolean isEventTime(LogicalType type) {
        return (type instanceof TimestampType plain && plain.getKind() == TimestampKind.ROWTIME)
                || (type instanceof LocalZonedTimestampType zoned && zoned.getKind() == TimestampKind.ROWTIME);
    }
}
