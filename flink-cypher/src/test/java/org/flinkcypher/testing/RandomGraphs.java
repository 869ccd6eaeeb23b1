package org.flinkcypher.testing;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Type;

/**
 * Small changing graphs. So few ids are in use that loops, parallel, mutual and dangling edges are common.
 *
 * <p>Labels are A, B, C and I, and types R and S. Each element has an {@code id} that no other has, and may have a small
 * number {@code v}, a time {@code t}, a string {@code s} and a value of any kind {@code m}. A binding has {@code p}.
 */
final class RandomGraphs {
    static final String BINDINGS = "bindings";

    private static final int IDS_PER_TABLE = 100;
    private static final List<Object> MIXED = List.of(0L, 1L, 1.0, 2.5, "a", true, List.of(1L), List.of(1.0));
    private static final List<Object> MIXED_WITH_AMOUNTS = Stream.concat(
                    MIXED.stream(), Stream.of(new BigDecimal("1.00"), new BigDecimal("2.50")))
            .toList();

    private static final List<Object> AMOUNTS = Stream.of(
                    "0.1", "0.10", "0.20", "1.00", "2", "3.125", "2.00000000000000000001")
            .<Object>map(BigDecimal::new)
            .toList();

    private final Dice dice;
    private final boolean hasAmounts;
    private final GraphSchema schema;
    private final int nodesPerTable;
    private final int relationshipsPerTable;

    /** The seed alone says whether there are decimals, so that the graphs of the seeds that tests name stay as they are. */
    RandomGraphs(long seed, Dice dice, boolean withBindings) {
        this.dice = dice;
        hasAmounts = Math.floorMod(seed, 7) == 5;
        boolean open = dice.percent(45);
        List<TableSchema> tables = new ArrayList<>(open ? openTables(seed % 3 == 0) : typedTables());
        if (withBindings) {
            tables.add(new TableSchema(BINDINGS, Kind.BINDINGS, List.of(), false, Map.of(), true, "", "", true, -1));
        }
        schema = new GraphSchema(tables);
        nodesPerTable = open ? dice.between(3, 7) : dice.between(2, 3);
        relationshipsPerTable =
                dice.between(7, 14) / schema.tables(Kind.RELATIONSHIPS).size() + 1;
    }

    /** The initial graph, and then the graph after each round of changes. */
    List<TestGraph> history(int rounds) {
        TestGraph graph = new TestGraph(schema);
        for (TableSchema table : schema.tables()) {
            for (int slot = 0; slot < slots(table) && table.kind() != Kind.IMPLIED_NODES; slot++) {
                if (dice.percent(85)) {
                    put(graph, table, slot);
                }
            }
        }
        List<TableSchema> changing = schema.tables().stream()
                .filter(table -> table.changing() && table.kind() != Kind.IMPLIED_NODES)
                .toList();
        List<TestGraph> history = new ArrayList<>(List.of(graph.copy()));
        for (int round = 0; round < rounds; round++) {
            for (int left = changing.isEmpty() ? 0 : dice.pick(0, 1, 1, 2, 3, 5, 9); left > 0; left--) {
                TableSchema table = dice.of(changing);
                int slot = dice.below(slots(table));
                if (dice.percent(30)) {
                    graph.delete(table.name(), id(table, slot));
                } else {
                    put(graph, table, slot);
                }
            }
            history.add(graph.copy());
        }
        return history;
    }

    /** As in a followed folder, some of their properties may be known. */
    private static List<TableSchema> openTables(boolean partlyKnown) {
        Map<String, Type> known = partlyKnown ? ImmutableMap.of("id", Type.STORED, "v", Type.STORED) : Map.of();
        return TestGraph.OPEN.tables().stream()
                .map(table -> new TableSchema(
                        table.name(),
                        table.kind(),
                        table.labels(),
                        true,
                        known,
                        true,
                        table.from(),
                        table.to(),
                        true,
                        -1))
                .toList();
    }

    private List<TableSchema> typedTables() {
        List<TableSchema> tables = new ArrayList<>();
        tables.add(table("a", Kind.NODES, List.of("A"), dice.percent(25), "", ""));
        tables.add(table("b", Kind.NODES, dice.percent(30) ? List.of("B", "C") : List.of("B"), false, "", ""));
        if (dice.percent(30)) {
            tables.add(table("c", Kind.NODES, List.of("A", "C"), false, "", ""));
        }
        if (dice.percent(35)) {
            tables.add(new TableSchema(
                    "i", Kind.IMPLIED_NODES, List.of("I"), false, Map.of("id", Type.INTEGER), false, "", "", true, -1));
        }
        List<String> ends = tables.stream().map(TableSchema::name).toList();
        for (int i = 0, count = dice.between(2, 4); i < count; i++) {
            String from = dice.of(ends);
            String to = dice.percent(35) ? from : dice.of(ends);
            boolean ownTypes = dice.percent(12);
            List<String> type = ownTypes ? List.of() : List.of(i % 2 == 0 ? "R" : "S");
            tables.add(table("e" + i, Kind.RELATIONSHIPS, type, ownTypes, from, to));
        }
        return tables;
    }

    private TableSchema table(String name, Kind kind, List<String> labels, boolean ownLabels, String from, String to) {
        Map<String, Type> properties = new LinkedHashMap<>();
        properties.put("id", Type.INTEGER);
        properties.put("v", !dice.percent(80) ? Type.STORED : hasAmounts ? Type.DECIMAL : Type.INTEGER);
        properties.put("t", Type.INTEGER);
        properties.put("s", Type.STRING);
        properties.put("m", Type.STORED);
        properties.remove(dice.pick("v", "s", "m", "", "", "", "", ""));
        long rows = dice.pick(-1, 3, 1_000, 1_000_000);
        return new TableSchema(name, kind, labels, ownLabels, properties, false, from, to, dice.percent(80), rows);
    }

    private int slots(TableSchema table) {
        return table.kind() == Kind.RELATIONSHIPS
                ? relationshipsPerTable
                : table.kind() == Kind.BINDINGS ? 3 : nodesPerTable;
    }

    private long id(TableSchema table, int slot) {
        return (long) schema.tables().indexOf(table) * IDS_PER_TABLE + slot;
    }

    private void put(TestGraph graph, TableSchema table, int slot) {
        long id = id(table, slot);
        if (table.kind() == Kind.BINDINGS) {
            graph.putNode(table.name(), id, List.of(), Map.of("p", (long) dice.below(2) * 3 + slot));
        } else if (table.kind() == Kind.RELATIONSHIPS) {
            String type =
                    table.ownLabels() ? dice.pick("R", "S") : table.labels().get(0);
            long start = id(schema.table(table.from()), dice.below(nodesPerTable));
            long end = id(schema.table(table.to()), dice.below(nodesPerTable));
            graph.putRelationship(table.name(), id, type, start, end, properties(table, id));
        } else {
            List<String> labels = new ArrayList<>(table.labels());
            for (String label : table.ownLabels() ? List.of("A", "B", "C") : List.<String>of()) {
                if (dice.percent(label.equals("C") ? 25 : 55)) {
                    labels.add(label);
                }
            }
            graph.putNode(table.name(), id, labels, properties(table, id));
        }
    }

    private Map<String, Object> properties(TableSchema table, long id) {
        Map<String, Object> properties = new HashMap<>();
        properties.put("id", id);
        properties.put("v", !dice.percent(85) ? null : hasAmounts ? dice.of(AMOUNTS) : (Object) (long) dice.below(4));
        properties.put("t", dice.percent(90) ? (Object) (dice.below(16) * 500L) : null);
        properties.put("s", dice.pick("a", "ab", "b", null));
        properties.put("m", dice.percent(85) ? dice.of(hasAmounts ? MIXED_WITH_AMOUNTS : MIXED) : null);
        properties.keySet().removeIf(key -> !table.open() && !table.properties().containsKey(key));
        return properties;
    }
}
