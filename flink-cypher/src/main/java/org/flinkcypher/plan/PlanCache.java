package org.flinkcypher.plan;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.Weigher;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.QuerySource;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Query;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.plan.cost.Statistics;
import org.flinkcypher.plan.physical.DataflowBuilder;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.state.column.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * Plans one-off queries over a resident graph or, in batch mode, over the indexes of a live one, and keeps the plans. A constant that a property is compared with is left open in
 * them, so that one plan serves all values of a parameter. Any other constant, given as a parameter or not, is part of the plan. So is
 * one for a property with few values, where the best plan for a rare one can be the worst for a common one.
 */
public final class PlanCache {
    private static final String QUERY_NAME = "query";
    private static final long MOST_BYTES = 32 << 20;
    private static final int BYTES_FOR_EACH_CHARACTER = 100;
    private static final int BYTES_FOR_EACH_STEP = 4096;

    /** A long {@code OR} of equalities is planned far better with its values known. */
    private static final int MOST_OPEN_CONSTANTS = 16;

    private static final Set<Operation> TEXT_TESTS =
            Set.of(Operation.STARTS_WITH, Operation.ENDS_WITH, Operation.CONTAINS);

    private final GraphSchema schema;
    private final Statistics statistics;
    private final Cache<String, Parsed> parsed = bounded((text, query) -> BYTES_FOR_EACH_CHARACTER * text.length());
    private final Cache<Shape, Template> templates = bounded((shape, template) -> template.bytes);

    private record Parsed(Query query, List<String> warnings, Set<Property> withFewValues) {}

    private record Shape(List<Clause> clauses, List<Query.Column> columns) {}

    /** A plan with open constants. There is one object for all queries that share it. */
    public static final class Template {
        private final Dataflow dataflow;
        private final Query first;
        private final List<Integer> openSteps;
        private final int bytes;

        private Template(Dataflow dataflow, Query first, long bytes) {
            this.first = first;
            this.dataflow = dataflow;
            this.bytes = Ints.saturatedCast(
                    bytes + (long) BYTES_FOR_EACH_STEP * dataflow.steps().size());
            openSteps = IntStream.range(0, dataflow.steps().size())
                    .filter(step -> {
                        OperatorSpec spec = dataflow.steps().get(step).spec();
                        return !spec.equals(filled(spec, name -> Expression.NULL));
                    })
                    .boxed()
                    .toList();
        }

        private Dataflow fill(Map<String, Expression> constants, String text, Parsed parsed) {
            List<Step> steps = new ArrayList<>(dataflow.steps());
            for (int open : openSteps) {
                Step step = steps.get(open);
                steps.set(open, step.with(filled(step.spec(), constants::get), step.stage()));
            }
            QuerySource source = dataflow.sources().get(0);
            if (!source.text().equals(text)) {
                source = source.movedTo(text, moves(first, parsed.query()));
            }
            return new Dataflow(steps, dataflow.labels(), dataflow.results(), List.of(source), parsed.warnings());
        }

        /** Pairs the positions in two texts of one plan. Where constants are spelt out differently, there are no pairs. */
        private static Map<Position, Position> moves(Query from, Query to) {
            List<Position> before = places(from);
            List<Position> after = places(to);
            Map<Position, Position> moves = new HashMap<>();
            for (int i = 0; before.size() == after.size() && i < before.size(); i++) {
                moves.put(before.get(i), after.get(i));
            }
            return moves;
        }

        private static List<Position> places(Query query) {
            List<Position> places = new ArrayList<>();
            Clauses.expressions(query.clauses())
                    .forEach(expression -> Expressions.walk(expression, part -> places.add(Origin.of(part))));
            query.positions().entrySet().stream()
                    .filter(entry -> entry.getKey() instanceof Expression.Read)
                    .map(Map.Entry::getValue)
                    .sorted(Position.IN_TEXT)
                    .forEach(places::add);
            places.removeIf(Objects::isNull);
            return places;
        }

        private static OperatorSpec filled(OperatorSpec spec, Function<String, @Nullable Expression> constants) {
            return spec.mapExpressions(expression -> Expressions.rewrite(
                    expression,
                    part -> part instanceof Expression.Parameter open
                            ? Objects.requireNonNull(constants.apply(open.name()))
                            : part));
        }
    }

    public record Planned(Template template, Dataflow dataflow) {}

    public PlanCache(Statistics statistics) {
        this.statistics = statistics;
        schema = statistics.schema();
    }

    /** As {@link Planner#plan}, for one query. */
    public Planned plan(String text, PlanOptions options) {
        try {
            Parsed source = parsed.asMap().computeIfAbsent(text, this::parse);
            boolean isResident = options.mode() == PlanOptions.Mode.RESIDENT;
            Planner.Filled filled = Planner.Filled.of(source.query(), statistics, options, !isResident);
            Map<String, Expression> constants = new HashMap<>();
            List<Clause> clauses = Clauses.mapExpressions(
                    filled.query().clauses(),
                    // The planner itself may evaluate what reads no variable, such as a limit.
                    expression -> Expressions.variables(expression).isEmpty()
                            ? expression
                            : Expressions.rewrite(expression, part -> leaveOpen(part, source, constants)));
            Template template = templates
                    .asMap()
                    .computeIfAbsent(new Shape(clauses, source.query().columns()), shape -> {
                        DataflowBuilder dataflow = new DataflowBuilder(statistics, options.mode());
                        dataflow.add(QUERY_NAME, text, source.query().positions(), filled.plan(clauses));
                        long bytes = (long) BYTES_FOR_EACH_CHARACTER * text.length() + literalBytes(clauses);
                        return new Template(
                                isResident ? dataflow.build(List.of()) : dataflow.buildOverExports(List.of()),
                                source.query(),
                                bytes);
                    });
            return new Planned(template, template.fill(constants, text, source));
        } catch (QueryException e) {
            throw e.locatedIn(QUERY_NAME, text);
        }
    }

    private Parsed parse(String text) {
        Query query = Binder.bind(text);
        SchemaUse use = new SchemaUse(query, schema);
        Set<Property> withFewValues = use.expressions().stream()
                .flatMap(PlanCache::compared)
                .filter(property -> use.tables(property.target()).stream()
                        .anyMatch(table -> statistics.hasFewValues(table, property.key())))
                .collect(Collectors.toSet());
        return new Parsed(query, Planner.warnings(QUERY_NAME, query, schema), withFewValues);
    }

    /** The properties that an expression compares, if it is a comparison. */
    private static Stream<Property> compared(Expression expression) {
        return expression instanceof Operate e && (e.operation().isComparison() || TEXT_TESTS.contains(e.operation()))
                ? e.operands().stream().filter(Property.class::isInstance).map(Property.class::cast)
                : Stream.empty();
    }

    private static Expression leaveOpen(Expression expression, Parsed source, Map<String, Expression> constants) {
        if (compared(expression).allMatch(source.withFewValues()::contains)) {
            return expression;
        }
        return Expressions.mapChildren(expression, operand -> {
            if (operand instanceof Literal literal
                    && !(literal.value() instanceof Boolean)
                    && constants.size() < MOST_OPEN_CONSTANTS) {
                String name = String.valueOf(constants.size() + 1);
                constants.put(name, operand);
                return new Expression.Parameter(name);
            }
            return operand;
        });
    }

    private static long literalBytes(List<Clause> clauses) {
        long[] bytes = {0};
        Clauses.expressions(clauses)
                .forEach(expression -> Expressions.walk(
                        expression,
                        part -> bytes[0] += part instanceof Literal literal ? Footprint.of(literal.value()) : 0));
        return bytes[0];
    }

    private static <K, V> Cache<K, V> bounded(Weigher<K, V> bytes) {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(MOST_BYTES)
                .weigher(bytes)
                .build();
    }
}
