package org.flinkcypher.plan.physical;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.DistinctSpec;
import org.flinkcypher.operator.ExportSpec;
import org.flinkcypher.operator.GraphIndex;
import org.flinkcypher.operator.UnionSpec;
import org.flinkcypher.operator.join.AdjacencySpec;
import org.flinkcypher.operator.join.EndCheckSpec;
import org.flinkcypher.operator.join.EndFilterSpec;
import org.flinkcypher.operator.join.IndexSpec;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.physical.StepList.Inlet;
import org.jspecify.annotations.Nullable;

/**
 * The steps that make the graph of the store's tables, once for all queries. They check the ends of each relationship,
 * work out implied nodes, and keep one index for each table and direction that some join reads.
 */
final class GraphSteps implements TableSteps {
    private final GraphSchema schema;
    private final PlanOptions.Mode mode;
    private final StepList steps;
    private final TableColumns columns;

    /** By table, the fields that some query reads. */
    private final SetMultimap<String, Field> read;

    /** By table, the relationships among nodes that never change. They are checked once, in the order first asked for. */
    private final Map<String, Flow> checked = new HashMap<>();

    /** By table and key, the indexes of relationships among nodes that can come and go. */
    private final Table<String, Field, Direction> directions = HashBasedTable.create();

    /** @param check the step before the index, at the other end */
    private record Direction(Flow index, int check) {}

    GraphSteps(
            GraphSchema schema,
            PlanOptions.Mode mode,
            StepList steps,
            TableColumns columns,
            SetMultimap<String, Field> read) {
        this.schema = schema;
        this.mode = mode;
        this.steps = steps;
        this.columns = columns;
        this.read = read;
    }

    @Override
    public Flow rows(TableSchema table, List<Field> unused, @Nullable Field placedBy) {
        if (table.kind() == TableSchema.Kind.IMPLIED_NODES) {
            return implied(table);
        } else if (!TableColumns.isEdges(table)) {
            return scan(table, fields(table, Field.ID));
        }
        boolean hasOnlyStart = directions.row(table.name()).keySet().equals(Set.of(Field.START));
        Field key =
                Field.START.equals(placedBy) || (hasOnlyStart && !Field.END.equals(placedBy)) ? Field.START : Field.END;
        return isAlwaysIndexed(table)
                ? adjacency(table, key)
                : checked.computeIfAbsent(
                        table.name(), name -> filtered(filtered(stored(table), table, other(key)), table, key));
    }

    @Override
    public Optional<Flow> index(TableSchema table, Field key) {
        if (isAlwaysIndexed(table)) {
            return Optional.of(adjacency(table, key));
        }
        Flow rows = steps.arrange(rows(table, List.of(), key), columns.variables(fields(table, key)));
        boolean isEdges = TableColumns.isEdges(table);
        int step = steps.add(
                new IndexSpec(JoinSpec.Keys.ONE_ID, rows.columns().size(), false, isContinuous()),
                List.of(placed(rows, key)),
                new Dataflow.Label("Index", by(table, key), isEdges ? "edges as CSR" : "nodes"));
        return Optional.of(placedFlow(step, rows.columns(), key, rows.traits()));
    }

    /** A node that comes or goes must find its relationships, so both ends keep them anyway. */
    @Override
    public boolean isAlwaysIndexed(TableSchema table) {
        return isContinuous() && schema.endsCanGo(table);
    }

    /** Keeps every index, for the plans that are installed later. */
    void exportAll() {
        for (TableSchema table : schema.tables()) {
            for (Field key : TableColumns.keys(table)) {
                steps.add(
                        new ExportSpec(new GraphIndex(table.name(), fields(table, key))),
                        List.of(Inlet.local(index(table, key).orElseThrow())),
                        PlanCompiler.stateless("Export", by(table, key)));
            }
        }
    }

    private Flow scan(TableSchema table, List<Field> fields) {
        boolean changing = isContinuous() && table.changing();
        Flow.Traits traits = new Flow.Traits(changing, changing, true, true);
        if (!fields.contains(KnownProperties.OTHERS)) {
            return steps.scan(table, fields, columns.variables(fields), traits);
        }
        List<Field> stored = new ArrayList<>(fields);
        Map<Variable, Expression> apart = new LinkedHashMap<>();
        for (Field field : KnownProperties.fields(table)) {
            stored.remove(field);
            apart.put(
                    columns.variable(field),
                    KnownProperties.takenFrom(new Read(columns.variable(Field.PROPERTIES)), field, table));
        }
        stored.add(Field.PROPERTIES);
        return steps.arrange(
                steps.scan(table, stored, columns.variables(stored), traits).with(apart), columns.variables(fields));
    }

    private Flow stored(TableSchema edges) {
        return scan(edges, fields(edges, Field.START));
    }

    private Flow filtered(Flow rows, TableSchema edges, Field end) {
        TableSchema nodes = nodesAt(edges, end);
        if (nodes.kind() == TableSchema.Kind.IMPLIED_NODES) {
            return rows;
        }
        EndFilterSpec spec =
                new EndFilterSpec(rows.columns().size(), rows.columns().indexOf(columns.variable(end)));
        Dataflow.Label label = PlanCompiler.stateless("EndCheck", by(edges, end));
        if (mode == PlanOptions.Mode.RESIDENT) {
            StepList own = new StepList();
            Flow ids = own.scan(nodes, List.of(Field.ID), columns.variables(List.of(Field.ID)), rows.traits());
            Step.Shared index = new Step.Shared(
                    new Step.Subplan(own.steps(), ids.step()), new IndexSpec(JoinSpec.Keys.ONE_ID, 1, false, false));
            return new Flow(
                    steps.add(spec, List.of(Inlet.local(rows)), index, label), rows.columns(), Set.of(), rows.traits());
        }
        return placedFlow(
                steps.add(spec, withNodes(placed(rows, end), nodes), label), rows.columns(), end, rows.traits());
    }

    private Flow adjacency(TableSchema edges, Field key) {
        Map<Field, Direction> made = directions.row(edges.name());
        if (!made.containsKey(key)) {
            Flow checked = check(edges, other(key));
            made.put(key, new Direction(adjacency(edges, key, checked), checked.step()));
            if (made.containsKey(other(key))) {
                // Each check can now read what the index of its own end keeps.
                made.forEach((end, direction) -> steps.replace(
                        direction.check(),
                        checkSpec(edges, other(end), by(edges, other(end))),
                        PlanCompiler.stateless("EndCheck", by(edges, other(end)))));
            }
        }
        return Objects.requireNonNull(made.get(key)).index();
    }

    private EndCheckSpec checkSpec(TableSchema edges, Field end, @Nullable String incidence) {
        TableSchema nodes = nodesAt(edges, end);
        return new EndCheckSpec(
                incidence,
                fields(edges, end).size(),
                nodes.kind() == TableSchema.Kind.IMPLIED_NODES,
                nodes.hasNodesThatCanGo());
    }

    private Flow check(TableSchema edges, Field end) {
        Flow rows = steps.arrange(stored(edges), columns.variables(fields(edges, end)));
        EndCheckSpec spec = checkSpec(edges, end, null);
        int step = steps.add(
                spec,
                withNodes(placed(rows, end), nodesAt(edges, end)),
                new Dataflow.Label("EndCheck", by(edges, end), spec.nodesChange() ? "edges as CSR" : "none"));
        return new Flow(
                step, columns.variables(fields(edges, other(end))), Set.of(), new Flow.Traits(true, true, true, true));
    }

    private Flow adjacency(TableSchema edges, Field key, Flow checkedAtOtherEnd) {
        TableSchema nodes = nodesAt(edges, key);
        List<Variable> layout = checkedAtOtherEnd.columns();
        int step = steps.add(
                new AdjacencySpec(by(edges, key), layout.size(), nodes.kind() == TableSchema.Kind.IMPLIED_NODES),
                withNodes(placed(checkedAtOtherEnd, key), nodes),
                new Dataflow.Label("Index", by(edges, key), "edges as CSR, and those that lack a node"));
        return placedFlow(step, layout, key, checkedAtOtherEnd.traits());
    }

    private List<Inlet> withNodes(Inlet edges, TableSchema nodes) {
        return nodes.kind() == TableSchema.Kind.IMPLIED_NODES
                ? List.of(edges)
                : List.of(edges, Inlet.local(index(nodes, Field.ID).orElseThrow()));
    }

    /** The distinct ends of the stored relationships that touch the table. Its one property is their key. */
    private Flow implied(TableSchema table) {
        List<Variable> layout = columns.variables(fields(table, Field.ID));
        List<Inlet> ends = new ArrayList<>();
        for (TableSchema edges : schema.tables(TableSchema.Kind.RELATIONSHIPS)) {
            if (edges.from().equals(table.name())) {
                ends.add(Inlet.local(
                        scan(edges, List.of(Field.START, Field.START_KEY).subList(0, layout.size()))));
            }
            if (edges.to().equals(table.name())) {
                ends.add(Inlet.local(
                        scan(edges, List.of(Field.END, Field.END_KEY).subList(0, layout.size()))));
            }
        }
        boolean changing = ends.stream().anyMatch(end -> end.flow().traits().changing());
        Flow.Traits traits = new Flow.Traits(changing, changing, true, true);
        int all = steps.add(
                new UnionSpec(Collections.nCopies(ends.size(), 1L)), ends, PlanCompiler.stateless("Union", ""));
        int step = steps.add(
                new DistinctSpec(layout.size(), List.of(0)),
                List.of(placed(new Flow(all, layout, Set.of(), traits), Field.ID)),
                new Dataflow.Label("Distinct", table.name(), "a count for each node"));
        return placedFlow(step, layout, Field.ID, traits);
    }

    private Inlet placed(Flow rows, Field key) {
        Variable variable = columns.variable(key);
        return rows.partitionedBy().contains(variable)
                ? Inlet.local(rows)
                : new Inlet(
                        rows,
                        new Exchange(
                                Exchange.Kind.BY_IDENTITY,
                                List.of(rows.columns().indexOf(variable))));
    }

    private Flow placedFlow(int step, List<Variable> layout, Field key, Flow.Traits traits) {
        return new Flow(step, layout, Set.of(columns.variable(key)), traits);
    }

    private List<Field> fields(TableSchema table, Field key) {
        return TableColumns.keyedBy(key, table, read.get(table.name()));
    }

    private TableSchema nodesAt(TableSchema edges, Field end) {
        return schema.table(end.equals(Field.START) ? edges.from() : edges.to());
    }

    private boolean isContinuous() {
        return mode == PlanOptions.Mode.CONTINUOUS;
    }

    private static Field other(Field end) {
        return end.equals(Field.START) ? Field.END : Field.START;
    }

    static String by(TableSchema table, Field key) {
        return table.name() + " by " + key.kind().name().toLowerCase(Locale.ROOT);
    }
}
