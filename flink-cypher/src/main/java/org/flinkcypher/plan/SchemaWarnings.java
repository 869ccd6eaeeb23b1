package org.flinkcypher.plan;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** Finds what is valid Cypher but can never match in this graph, and so is most likely a slip. */
public final class SchemaWarnings {

    private static final String TEXT = "text";

    private final Query query;
    private final GraphSchema schema;
    private final SchemaUse use;
    private final List<TextUsedAsValue.Finding> misusedText;
    private final Map<String, String> placeOfWarning = new LinkedHashMap<>();

    private SchemaWarnings(Query query, GraphSchema schema) {
        this.query = query;
        this.schema = schema;
        use = new SchemaUse(query, schema);
        misusedText = TextUsedAsValue.in(query, schema, use);
    }

    /** Each warning once, with the line and column where it first applies. */
    public static List<String> of(Query query, GraphSchema schema) {
        SchemaWarnings warnings = new SchemaWarnings(query, schema);
        warnings.use.matches().forEach(warnings::check);
        warnings.use.traversals().forEach(warnings::check);
        warnings.use.expressions().forEach(warnings::check);
        warnings.misusedText.forEach(
                finding -> warnings.warn(query.positions().get(finding.property()), finding.warning()));
        return warnings.placeOfWarning.entrySet().stream()
                .map(warning -> warning.getValue() + warning.getKey())
                .toList();
    }

    private void check(Clause.Match match) {
        match.patterns().forEach(pattern -> {
            pattern.nodes().forEach(node -> check(node.labels(), false, match.position()));
            pattern.hops().forEach(hop -> check(hop.types(), true, match.position()));
        });
    }

    private void check(Clause.Traversal traversal) {
        traversal
                .route()
                .legs()
                .forEach(leg -> leg.hops().forEach(hop -> check(hop.types(), true, traversal.position())));
    }

    private void check(Expression expression) {
        if (expression instanceof Expression.HasLabels test
                && Types.of(test.target()).isEntity()) {
            check(
                    test.test(),
                    Types.of(test.target()).equals(Type.RELATIONSHIP),
                    query.positions().get(test));
        } else if (expression instanceof Expression.Property property
                && Types.of(property.target()).isEntity()) {
            checkProperty(property);
        } else if (expression instanceof Expression.Operate operate
                && (operate.operation().isComparison() || operate.operation() == Operation.IN)) {
            checkComparison(operate);
        }
    }

    private void check(LabelTest test, boolean ofRelationship, @Nullable Position position) {
        List<TableSchema> tables = schema.tables().stream()
                .filter(table ->
                        table.kind() != Kind.BINDINGS && (table.kind() == Kind.RELATIONSHIPS) == ofRelationship)
                .toList();
        if (tables.stream().anyMatch(TableSchema::ownLabels)) {
            return;
        }
        List<String> known =
                tables.stream().flatMap(table -> table.labels().stream()).toList();
        names(test)
                .filter(name -> !known.contains(name))
                .forEach(name -> warn(
                        position,
                        (ofRelationship ? "No relationship has the type '" : "No node has the label '") + name + "'."
                                + suggestion(name, known)));
    }

    private void checkProperty(Expression.Property property) {
        List<TableSchema> tables = use.tables(property.target());
        List<String> known = tables.stream()
                .flatMap(table -> table.properties().keySet().stream())
                .toList();
        if (tables.isEmpty() || tables.stream().anyMatch(TableSchema::open) || known.contains(property.key())) {
            return;
        }
        Set<String> labels = tables.stream()
                .flatMap(table -> table.labels().stream().limit(1))
                .collect(Collectors.toSet());
        String what = tables.get(0).kind() == Kind.RELATIONSHIPS ? "relationship" : "node";
        boolean named = labels.size() == 1
                && tables.stream().noneMatch(table -> table.labels().isEmpty());
        warn(
                query.positions().get(property),
                "No " + (named ? labels.iterator().next() + " " : "") + what + " has the property '" + property.key()
                        + "', so it is null." + suggestion(property.key(), known));
    }

    private void checkComparison(Expression.Operate comparison) {
        List<Expression> sides = comparison.operands();
        Type right = type(sides.get(1));
        String one = sort(type(sides.get(0)));
        String other = sort(comparison.operation() == Operation.IN ? right.item() : right);
        boolean explained = misusedText.stream().anyMatch(finding -> sides.contains(finding.property()));
        if (explained
                || one == null
                || other == null
                || one.equals(other)
                || !(one.equals(TEXT) || other.equals(TEXT))) {
            return;
        }
        for (int side = 0; side < 2; side++) {
            if (sides.get(side) instanceof Expression.Property property) {
                warn(
                        query.positions().get(comparison),
                        "The property '" + property.key() + "' holds " + (side == 0 ? one : other)
                                + " but is compared with " + (side == 0 ? other : one)
                                + ": the two are never equal, and neither is less.");
                return;
            }
        }
    }

    private Type type(Expression expression) {
        Type stored = use.propertyType(expression);
        return stored != null ? stored : Types.of(expression);
    }

    private static @Nullable String sort(Type type) {
        return switch (type.kind()) {
            case STRING -> TEXT;
            case INTEGER, FLOAT, DECIMAL, NUMBER -> "a number";
            case TEMPORAL -> "a date or time";
            case BOOLEAN -> "a boolean";
            default -> null;
        };
    }

    private static Stream<String> names(LabelTest test) {
        if (test instanceof LabelTest.Name name) {
            return Stream.of(name.name());
        }
        if (test instanceof LabelTest.Not not) {
            return names(not.operand());
        }
        List<LabelTest> operands = test instanceof LabelTest.All all
                ? all.operands()
                : test instanceof LabelTest.Any any ? any.operands() : List.of();
        return operands.stream().flatMap(SchemaWarnings::names);
    }

    private static String suggestion(String name, Collection<String> known) {
        return Spelling.nearest(name, known)
                .map(nearest -> " Did you mean '" + nearest + "'?")
                .orElse("");
    }

    private void warn(@Nullable Position position, String warning) {
        placeOfWarning.putIfAbsent(
                warning, position == null ? "" : "line " + position.line() + ", column " + position.column() + ": ");
    }
}
