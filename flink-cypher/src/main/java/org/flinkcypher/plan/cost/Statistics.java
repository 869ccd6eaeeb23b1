package org.flinkcypher.plan.cost;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableSchema;

/**
 * What is known or assumed of a graph's tables. A live source starts empty, so the assumptions are those under which a
 * bad plan hurts most: many rows, and hubs at both ends of every relationship. Threads may share it.
 */
public final class Statistics {
    private static final double USUAL_NODES = 100_000;
    private static final double USUAL_RELATIONSHIPS = 1_000_000;
    private static final double USUAL_VALUES = 100;
    static final double FEW_VALUES = 128;
    /** Hubs are mostly targets. */
    private static final double USUAL_START_SKEW = 4;

    private static final double USUAL_END_SKEW = 200;
    /** So many equal pairs in a sample may be chance. */
    private static final int CHANCE_COLLISIONS = 2;

    private final GraphSchema schema;
    private final Samples samples;
    private final Map<Source, List<Object>> sampled = new ConcurrentHashMap<>();
    private final Map<Source, Double> figures = new ConcurrentHashMap<>();

    /** One field of one table. */
    record Source(String table, Field field) {}

    public Statistics(GraphSchema schema, Samples samples) {
        this.schema = schema;
        this.samples = samples;
    }

    public GraphSchema schema() {
        return schema;
    }

    public double rows(TableSchema table) {
        if (table.rows() >= 0) {
            return (double) Math.max(1, table.rows());
        }
        return switch (table.kind()) {
            case RELATIONSHIPS -> USUAL_RELATIONSHIPS;
            case BINDINGS -> USUAL_VALUES;
            case NODES, IMPLIED_NODES ->
                schema.touching(table)
                        .mapToDouble(edges -> 1 + rows(edges) * USUAL_NODES / USUAL_RELATIONSHIPS)
                        .max()
                        .orElse(USUAL_NODES);
        };
    }

    /** The nodes among which one end of a relationship lies. */
    double nodesAt(TableSchema edges, Field end) {
        return rows(schema.table(end.equals(Field.START) ? edges.from() : edges.to()));
    }

    /** The second moment of the degrees at one end, over the square of their mean: 1 if all nodes have the same. */
    double skew(TableSchema edges, Field end) {
        return figures.computeIfAbsent(new Source(edges.name(), end), source -> {
            List<Object> ends = sample(source).stream().filter(Objects::nonNull).toList();
            if (ends.size() < 2) {
                return end.equals(Field.START) ? USUAL_START_SKEW : USUAL_END_SKEW;
            }
            // A file that is sorted by this end has runs of one node, which say nothing of hubs.
            Multiset<Object> runs = HashMultiset.create();
            IntStream.range(0, ends.size())
                    .filter(row -> row == 0 || !Objects.equals(ends.get(row), ends.get(row - 1)))
                    .forEach(row -> runs.add(ends.get(row)));
            double collisions = runs.entrySet().stream()
                    .mapToDouble(node -> node.getCount() * (node.getCount() - 1.0) / 2)
                    .sum();
            return Math.max(1, (collisions - CHANCE_COLLISIONS) * 2 * nodesAt(edges, end) / Math.pow(runs.size(), 2));
        });
    }

    /** By Chao's estimator: the values that were seen once, against those seen twice, tell how many were missed. */
    double distinctValues(TableSchema table, Field property) {
        return figures.computeIfAbsent(new Source(table.name(), property), source -> {
            Multiset<Object> values = HashMultiset.create(sample(source));
            if (values.isEmpty()) {
                return property.property().equals("id") ? rows(table) : Math.min(rows(table), USUAL_VALUES);
            }
            double once = values.entrySet().stream()
                    .filter(value -> value.getCount() == 1)
                    .count();
            double twice = values.entrySet().stream()
                    .filter(value -> value.getCount() == 2)
                    .count();
            return Math.min(rows(table), values.elementSet().size() + once * (once - 1) / (2 * (twice + 1)));
        });
    }

    /** Whether a sample shows that a property has only a few values, of which some may be far commoner than others. */
    public boolean hasFewValues(TableSchema table, String property) {
        Field field = Field.property(property);
        return table.properties().containsKey(property)
                && sample(new Source(table.name(), field)).size() > FEW_VALUES
                && distinctValues(table, field) <= Math.min(FEW_VALUES, rows(table) / FEW_VALUES);
    }

    /** Whether a field tells rows apart so well that few of one node would merge. Without a sample, only an id does. */
    public boolean hasManyValues(TableSchema table, Field field) {
        return field.equals(Field.ID)
                || (field.kind() == Field.Kind.PROPERTY && distinctValues(table, field) > FEW_VALUES);
    }

    List<Object> sample(Source source) {
        return sampled.computeIfAbsent(source, unused -> samples.of(source.table(), source.field()));
    }
}
