package org.flinkcypher.plan.rows;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.jspecify.annotations.Nullable;

/** Which tables labels and types can match. */
public final class Tables {

    private final GraphSchema schema;

    public Tables(GraphSchema schema) {
        this.schema = schema;
    }

    /** A relationship table, read from its start or, if reversed, from its end. */
    public record Way(TableSchema table, boolean reversed) {
        public String near() {
            return reversed ? table.to() : table.from();
        }

        public String far() {
            return reversed ? table.from() : table.to();
        }
    }

    public Set<String> nodes(LabelTest labels) {
        return schema.tables().stream()
                .filter(table ->
                        table.kind() == TableSchema.Kind.NODES || table.kind() == TableSchema.Kind.IMPLIED_NODES)
                .filter(table -> !Boolean.FALSE.equals(verdict(labels, table)))
                .map(TableSchema::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** A test that all nodes of these tables pass and no other does, if there is one. */
    public Optional<LabelTest> labelsOf(Set<String> nodeTables) {
        List<LabelTest> each = nodeTables.stream()
                .map(name -> LabelTest.allOf(schema.table(name).labels().stream()
                        .<LabelTest>map(LabelTest.Name::new)
                        .toList()))
                .toList();
        return Optional.of(LabelTest.anyOf(each)).filter(test -> nodes(test).equals(nodeTables));
    }

    /** Whether every row of these tables passes the test. */
    public boolean allPass(LabelTest test, Collection<String> tables) {
        return tables.stream().allMatch(name -> Boolean.TRUE.equals(verdict(test, schema.table(name))));
    }

    /** The node tables at either end of such relationships. */
    public Set<String> ends(LabelTest types) {
        return nearEnds(ways(types, Pattern.Direction.BOTH));
    }

    static Set<String> nearEnds(List<Way> ways) {
        return ways.stream().map(Way::near).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public List<Way> ways(LabelTest types, Pattern.Direction direction) {
        List<Way> ways = new ArrayList<>();
        for (TableSchema table : schema.tables(TableSchema.Kind.RELATIONSHIPS)) {
            if (!Boolean.FALSE.equals(verdict(types, table))) {
                if (direction != Pattern.Direction.IN) {
                    ways.add(new Way(table, false));
                }
                if (direction != Pattern.Direction.OUT) {
                    ways.add(new Way(table, true));
                }
            }
        }
        return ways;
    }

    /** Whether all of a table's rows pass the test, or none; null where it depends on the row. */
    public static @Nullable Boolean verdict(LabelTest test, TableSchema table) {
        if (!table.ownLabels()) {
            return test.holdsFor(table.labels());
        } else if (test instanceof LabelTest.Not not) {
            Boolean verdict = verdict(not.operand(), table);
            return verdict == null ? null : !verdict;
        } else if (test instanceof LabelTest.All all) {
            return verdict(all.operands(), false, table);
        } else if (test instanceof LabelTest.Any any) {
            return verdict(any.operands(), true, table);
        }
        return test.holdsFor(table.labels()) ? true : null;
    }

    private static @Nullable Boolean verdict(List<LabelTest> tests, boolean decisive, TableSchema table) {
        Boolean verdict = !decisive;
        for (LabelTest test : tests) {
            Boolean part = verdict(test, table);
            if (part == null) {
                verdict = null;
            } else if (part == decisive) {
                return decisive;
            }
        }
        return verdict;
    }

    /** Whether any one type passes the test: one that it names, or one that it does not. */
    public static boolean isSatisfiable(LabelTest types) {
        return Stream.concat(names(types), Stream.of("\0")).anyMatch(type -> types.holdsFor(List.of(type)));
    }

    private static Stream<String> names(LabelTest test) {
        if (test instanceof LabelTest.Name name) {
            return Stream.of(name.name());
        } else if (test instanceof LabelTest.Not not) {
            return names(not.operand());
        } else if (test instanceof LabelTest.All all) {
            return all.operands().stream().flatMap(Tables::names);
        }
        return test instanceof LabelTest.Any any ? any.operands().stream().flatMap(Tables::names) : Stream.empty();
    }
}
