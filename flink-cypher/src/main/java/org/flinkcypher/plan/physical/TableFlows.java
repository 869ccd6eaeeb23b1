package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.cost.Statistics;
import org.flinkcypher.plan.logical.Node;
import org.jspecify.annotations.Nullable;

/** Turns a query's scans into the shared rows of their tables, and tells where a join can read a table's own index. */
final class TableFlows {

    private final TableSteps source;
    private final TableColumns columns;
    private final Statistics statistics;

    /** What each step holds that has a table's rows. */
    private final Map<Integer, Held> byStep = new HashMap<>();

    private record Held(TableSchema table, List<Field> fields) {}

    private record Fit(TableSchema table, Field key, JoinSpec.Access access) {}

    /** An index that a join can read in place of a side's rows, with the side's columns among its own. */
    record Reading(Flow index, JoinSpec.Access access) {}

    TableFlows(Statistics statistics, TableSteps source, TableColumns columns) {
        this.statistics = statistics;
        this.source = source;
        this.columns = columns;
    }

    /** Over a resident graph, whose host feeds each scan the rows that {@link GraphSteps} has made. */
    static TableFlows resident(Statistics statistics, StepList steps) {
        TableColumns columns = new TableColumns();
        Flow.Traits traits = new Flow.Traits(false, false, true, true);
        return new TableFlows(
                statistics,
                (table, read, placedBy) -> steps.scan(table, read, columns.variables(read), traits),
                columns);
    }

    Statistics statistics() {
        return statistics;
    }

    Flow scan(Node.Scan scan, List<Variable> read, @Nullable Variable placedBy) {
        TableSchema table = statistics.schema().table(scan.table());
        List<Field> wanted = read.stream().map(scan.fields()::get).distinct().toList();
        Flow rows = source.rows(
                table, wanted, placedBy == null ? null : scan.fields().get(placedBy));
        List<Field> fields = columns.fields(rows);
        byStep.put(rows.step(), new Held(table, fields));

        List<Variable> named = new ArrayList<>(rows.columns());
        Set<Variable> partitioning = new HashSet<>();
        Map<Variable, Expression> computed = new LinkedHashMap<>();
        for (Variable variable : read) {
            Field field = Objects.requireNonNull(scan.fields().get(variable));
            int column = fields.indexOf(field);
            if (column >= 0 && named.get(column).equals(rows.columns().get(column))) {
                named.set(column, variable);
            } else if (column >= 0) {
                computed.put(variable, new Read(named.get(column)));
            }
            if (rows.partitionedBy().contains(columns.variable(field))) {
                partitioning.add(variable);
            }
        }
        for (Variable variable : read) {
            Field field = Objects.requireNonNull(scan.fields().get(variable));
            if (!fields.contains(field)) {
                computed.put(variable, KnownProperties.madeOf(field, fields, named));
            }
        }
        boolean changing = rows.traits().changing();
        Flow.Traits traits = new Flow.Traits(changing, changing, wanted.contains(Field.ID), true);
        return new Flow(rows.step(), named, partitioning, traits).with(computed);
    }

    /** The same rows. Where their filter names a few nodes of a table, the source may find those without a scan. */
    Flow sought(Flow flow) {
        Held held = byStep.get(flow.step());
        if (held == null || TableColumns.isEdges(held.table())) {
            return flow;
        }
        for (Expression test : Expressions.conjuncts(flow.filter())) {
            List<Expression> sides = test instanceof Expression.Operate e
                            && (e.operation() == Operation.EQUAL || e.operation() == Operation.IN)
                    ? e.operands()
                    : List.of();
            for (int side = 0; side < sides.size(); side++) {
                Field field = fieldOf(sides.get(side), flow, held);
                List<Expression> values = constants(sides.get(1 - side), ((Expression.Operate) test).operation(), side);
                OptionalInt step = field == null || values.isEmpty()
                        ? OptionalInt.empty()
                        : source.seek(held.table(), field, values);
                if (step.isPresent()) {
                    return flow.from(step.getAsInt());
                }
            }
        }
        return flow;
    }

    private static @Nullable Field fieldOf(Expression value, Flow flow, Held held) {
        if (value instanceof Expression.Property property) {
            return property.target() instanceof Read map
                            && held.fields()
                                            .get(flow.columns().indexOf(map.variable()))
                                            .kind()
                                    == Field.Kind.PROPERTIES
                    ? Field.property(property.key())
                    : null;
        }
        Field field =
                value instanceof Read read ? held.fields().get(flow.columns().indexOf(read.variable())) : null;
        return field != null && (field.equals(Field.ID) || field.kind() == Field.Kind.PROPERTY) ? field : null;
    }

    /** What the operand on one side of a comparison must equal, given the other, if that is constant. */
    private static List<Expression> constants(Expression other, Operation comparison, int side) {
        if (comparison == Operation.EQUAL) {
            return other instanceof Expression.Literal || other instanceof Expression.Parameter
                    ? List.of(other)
                    : List.of();
        }
        return side == 0 && other instanceof Expression.Literal list && list.value() instanceof List<?> items
                ? items.stream().<Expression>map(Expression.Literal::new).toList()
                : List.of();
    }

    /**
     * Where a side is just some columns of a table, keyed by its id or an end. Relationships without their other end are
     * better off in an index of their own, in which they merge into degrees, unless their values keep them apart.
     *
     * @param isSorted whether the join needs the rows of a key in the order of its second column
     * @param onlyIfKept whether to leave out an index that would exist for this join alone
     */
    Optional<Reading> reading(
            Flow flow, List<Variable> side, JoinSpec.Keys keys, boolean isSorted, boolean onlyIfKept) {
        return fit(flow, side, keys, isSorted)
                .filter(fit -> !onlyIfKept || source.isAlwaysIndexed(fit.table()))
                .flatMap(fit -> source.index(fit.table(), fit.key()).map(index -> new Reading(index, fit.access())));
    }

    boolean isReadOnce() {
        return source.isReadOnce();
    }

    /** Whether there is such a reading, which this does not add to the plan. */
    boolean hasReading(Flow flow, List<Variable> side, JoinSpec.Keys keys, boolean isSorted) {
        return fit(flow, side, keys, isSorted).isPresent();
    }

    private Optional<Fit> fit(Flow flow, List<Variable> side, JoinSpec.Keys keys, boolean isSorted) {
        Held held = byStep.get(flow.step());
        if (held == null || !keys.byId() || !flow.filter().equals(Expression.TRUE)) {
            return Optional.empty();
        }
        List<Field> fields = new ArrayList<>();
        for (Variable variable : side) {
            if (!(flow.resolve(new Read(variable)) instanceof Read read)) {
                return Optional.empty();
            }
            fields.add(held.fields().get(flow.columns().indexOf(read.variable())));
        }
        TableSchema table = held.table();
        List<Field> ownKeys = TableColumns.keys(table);
        List<Field> layout = TableColumns.keyedBy(fields.get(0), table, held.fields());
        List<Integer> places = fields.stream().map(layout::indexOf).toList();
        boolean fits = ownKeys.contains(fields.get(0))
                && (fields.containsAll(ownKeys)
                        || source.isReadOnce()
                        || (source.isAlwaysIndexed(table)
                                && fields.stream().anyMatch(field -> statistics.hasManyValues(table, field))))
                && places.lastIndexOf(0) == 0
                && (!isSorted || places.size() == 1 || places.indexOf(1) == 1);
        boolean nets = !TableColumns.isEdges(table) && !fields.containsAll(layout);
        return fits
                ? Optional.of(new Fit(
                        table,
                        fields.get(0),
                        new JoinSpec.Access(places, flow.traits().changing(), nets)))
                : Optional.empty();
    }
}
