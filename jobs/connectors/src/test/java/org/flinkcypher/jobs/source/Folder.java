package org.flinkcypher.jobs.source;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;

/** Writes a test's files, and reads the graph in them back. */
public record Folder(Path path) {

    public Folder with(String name, String text) {
        return with(name, text.getBytes(StandardCharsets.UTF_8));
    }

    public Folder with(String name, byte[] bytes) {
        try {
            Files.createDirectories(path.resolve(name).getParent());
            Files.write(path.resolve(name), bytes);
            return this;
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** Each part is a gzip member of its own, as after {@code cat a.gz b.gz}. */
    Folder withGzipped(String name, String... parts) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String part : parts) {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(part.getBytes(StandardCharsets.UTF_8));
            } catch (IOException failed) {
                throw new UncheckedIOException(failed);
            }
        }
        return with(name, bytes.toByteArray());
    }

    public String file(String name) {
        return path.resolve(name).toString();
    }

    public GraphInput define(String yaml) {
        return GraphInput.open(with("graph.yaml", yaml).file("graph.yaml"));
    }

    /** The given fields of a table's elements, in source order. */
    static List<List<Object>> rows(Graph graph, String table, long asOf, List<Field> fields) {
        int[] columns = ChangeBatch.columnsOf(fields, ChangeBatch.valueFields(fields));
        List<List<Object>> all = new ArrayList<>();
        graph.read(List.of(new TableProjection(table, fields)), asOf, batch -> {
            for (int row = 0; row < batch.rows().size(); row++) {
                all.add(batch.rows().row(row));
            }
        });
        all.sort(Comparator.<List<Object>, Long>comparing(row -> (Long) row.get(ChangeBatch.ORIGIN))
                .thenComparing(row -> (Long) row.get(ChangeBatch.OFFSET)));
        List<List<Object>> rows = new ArrayList<>();
        for (List<Object> row : all) {
            rows.add(new ArrayList<>());
            for (int column : columns) {
                rows.get(rows.size() - 1).add(row.get(column));
            }
        }
        return rows;
    }

    static List<Object> column(GraphInput input, String table, Field field) {
        return rows(input.graph(), table, JobOptions.LATEST, List.of(field)).stream()
                .map(row -> row.get(0))
                .toList();
    }

    public static List<Object> column(GraphInput input, String table, String property) {
        return column(input, table, Field.property(property));
    }

    static List<Map<String, Object>> properties(GraphInput input, String table) {
        TableSchema schema = input.schema().table(table);
        List<Field> fields = schema.open()
                ? List.of(Field.PROPERTIES)
                : schema.properties().keySet().stream().map(Field::property).toList();
        List<Map<String, Object>> all = new ArrayList<>();
        for (List<Object> row : rows(input.graph(), table, JobOptions.LATEST, fields)) {
            Map<String, Object> properties = new TreeMap<>();
            for (int i = 0; i < fields.size(); i++) {
                if (schema.open()) {
                    ((Map<?, ?>) row.get(i)).forEach((name, value) -> properties.put((String) name, value));
                } else if (row.get(i) != null) {
                    properties.put(fields.get(i).property(), row.get(i));
                }
            }
            all.add(properties);
        }
        return all;
    }

    public static List<String> edges(GraphInput input) {
        return edges(input, JobOptions.LATEST);
    }

    /** Each relationship as "1>2" by its nodes' {@code id} property, with "?" for a missing node. */
    static List<String> edges(GraphInput input, long asOf) {
        Graph graph = input.graph();
        Map<Object, Object> keys = input.schema().tables(TableSchema.Kind.NODES).stream()
                .flatMap(table -> rows(graph, table.name(), asOf, List.of(Field.ID, Field.property("id"))).stream())
                .collect(Collectors.toMap(row -> row.get(0), row -> String.valueOf(row.get(1))));
        return input.schema().tables(TableSchema.Kind.RELATIONSHIPS).stream()
                .flatMap(table -> {
                    boolean implied = input.schema().table(table.from()).kind() == TableSchema.Kind.IMPLIED_NODES;
                    List<Field> ends =
                            implied ? List.of(Field.START_KEY, Field.END_KEY) : List.of(Field.START, Field.END);
                    return rows(graph, table.name(), asOf, ends).stream()
                            .map(row -> Stream.of(row.get(0), row.get(1))
                                    .map(end -> String.valueOf(implied ? end : keys.getOrDefault(end, "?")))
                                    .collect(Collectors.joining(">")));
                })
                .toList();
    }
}
