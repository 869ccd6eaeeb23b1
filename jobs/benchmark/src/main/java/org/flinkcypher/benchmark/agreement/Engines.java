package org.flinkcypher.benchmark.agreement;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.local.ResidentGraph;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Label;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.RelationshipType;
import org.neo4j.graphdb.Result;
import org.neo4j.graphdb.Transaction;

/** One small random graph, in Neo4j and in a resident graph, and their answers as text that is equal where they agree. */
final class Engines implements AutoCloseable {
    static final String ERROR = "error";
    static final String WRONG_TYPE = "error: wrong type";

    private static final int NODES = 5;
    private static final int RELATIONSHIPS = 8;
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            new TableSchema("nodes", TableSchema.Kind.NODES, List.of(), true, Map.of(), true, "", "", false, NODES),
            new TableSchema(
                    "relationships",
                    TableSchema.Kind.RELATIONSHIPS,
                    List.of(),
                    true,
                    Map.of(),
                    true,
                    "nodes",
                    "nodes",
                    false,
                    RELATIONSHIPS)));

    private final GraphDatabaseService neo4j;
    private final ListMultimap<String, Element> tables = ArrayListMultimap.create();
    private final ResidentGraph ours = new ResidentGraph(SCHEMA, this::read, 1, true);

    /** @param labels a relationship's type, or a node's list of labels */
    private record Element(long id, Object labels, long start, long end, Map<String, Object> properties) {
        @Nullable
        Object read(Field field) {
            return switch (field.kind()) {
                case ID -> id;
                case START, START_KEY -> start;
                case END, END_KEY -> end;
                case LABELS -> labels;
                case PROPERTY -> properties.get(field.property());
                case PROPERTIES -> properties;
            };
        }
    }

    /** Replaces whatever the database holds. */
    Engines(GraphDatabaseService neo4j, Random random) {
        this.neo4j = neo4j;
        try (Transaction transaction = neo4j.beginTx()) {
            transaction.execute("MATCH (n) DETACH DELETE n").close();
            List<Node> nodes = new ArrayList<>();
            for (long id = 0; id < NODES; id++) {
                List<String> labels = Stream.of("A", "B")
                        .filter(unused -> random.nextInt(3) > 0)
                        .toList();
                Element node = new Element(id, labels, 0, 0, properties(id, random));
                nodes.add(
                        transaction.createNode(labels.stream().map(Label::label).toArray(Label[]::new)));
                node.properties().forEach(nodes.get((int) id)::setProperty);
                tables.put("nodes", node);
            }
            for (long id = 0; id < RELATIONSHIPS; id++) {
                Element edge = new Element(
                        id,
                        random.nextInt(3) > 0 ? "R" : "S",
                        random.nextInt(NODES),
                        random.nextInt(NODES),
                        properties(id, random));
                edge.properties()
                        .forEach(
                                nodes.get((int) edge.start())
                                        .createRelationshipTo(
                                                nodes.get((int) edge.end()),
                                                RelationshipType.withName((String) edge.labels()))::setProperty);
                tables.put("relationships", edge);
            }
            transaction.commit();
        }
    }

    private static Map<String, Object> properties(long id, Random random) {
        return random.nextInt(6) == 0 ? Map.of("id", id) : Map.of("id", id, "v", (long) random.nextInt(3));
    }

    String theirs(String query) {
        try (Transaction transaction = neo4j.beginTx();
                Result result = transaction.execute(query)) {
            return bag(result.stream()
                    .map(row -> text(result.columns().stream().map(row::get).toList())));
        } catch (RuntimeException e) {
            return ERROR;
        }
    }

    String ours(String query) {
        try {
            return bag(ours.execute(query, Map.of(), 0).rows().stream()
                    .flatMap(rows -> IntStream.range(0, rows.size())
                            .boxed()
                            .flatMap(
                                    row -> Collections.nCopies((int) rows.weight(row), text(rows.row(row))).stream())));
        } catch (CypherException e) {
            return e.code() == ErrorCode.TYPE_MISMATCH ? WRONG_TYPE : ERROR;
        }
    }

    private void read(List<TableProjection> wanted, BiConsumer<Integer, Batch> consumer) {
        for (int table = 0; table < wanted.size(); table++) {
            List<Field> fields = wanted.get(table).fields();
            BatchBuilder rows = new BatchBuilder(fields.size());
            tables.get(wanted.get(table).table())
                    .forEach(element ->
                            rows.addValues(fields.stream().map(element::read).toList(), 1));
            consumer.accept(table, rows.build());
        }
    }

    private static String bag(Stream<String> rows) {
        return rows.sorted().collect(Collectors.joining(" "));
    }

    /** Floats are compared to seven digits, which is all that a vector's similarity has. */
    private static String text(@Nullable Object value) {
        if (value instanceof Double || value instanceof Float) {
            return String.format(Locale.ROOT, "%.6e", ((Number) value).doubleValue() + 0.0);
        } else if (value instanceof Collection<?> items) {
            return items.stream().map(Engines::text).toList().toString();
        } else if (value instanceof Object[] items) {
            return text(Arrays.asList(items));
        } else if (value instanceof Map<?, ?> map) {
            return new TreeMap<Object, String>(Maps.transformValues(map, Engines::text)).toString();
        }
        return value instanceof String string ? "'" + string + "'" : String.valueOf(value);
    }

    @Override
    public void close() {
        ours.close();
    }
}
