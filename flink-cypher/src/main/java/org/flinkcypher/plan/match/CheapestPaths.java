package org.flinkcypher.plan.match;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.operator.path.StepFilter;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;
import org.jspecify.annotations.Nullable;

/** Plans the cheapest path between two nodes as a search of a replica of its relationships. */
public final class CheapestPaths {
    private CheapestPaths() {}

    /** @param types as APOC writes them: {@code A|B>|<C} follows A either way, B forwards and C backwards */
    public static Rows plan(
            Rows input, Clause.CheapestPath clause, String types, String key, @Nullable Object missing) {
        Catalog catalog = input.catalog();
        Rows rows = input.awaitingCallers().withoutNull(clause.start()).withoutNull(clause.end());
        Node.SearchEdge edge = Searches.newEdge(catalog);
        Node.Found found = new Node.Found(
                catalog.fresh("", Type.NODE),
                catalog.fresh("hops", Type.INTEGER),
                catalog.fresh("ids", Type.ANY),
                catalog.fresh("relationships", Type.ANY),
                catalog.fresh("nodes", Type.ANY));
        List<Variable> start = List.of(clause.start(), clause.end());
        Function<Variable, Expression> weight = step -> new Origin(clause.position())
                .give(new Operate(
                        Operation.WEIGHT, new Property(new Read(step), key), new Literal(missing), new Literal(key)));
        StepFilter cost = new StepFilter(
                weight.apply(edge.relationship()),
                List.of(clause.start(), clause.end(), edge.relationship(), edge.node()));
        Node.Search search = new Node.Search(
                "[" + types + "] by " + key,
                PathSearchSpec.Mode.CHEAPEST,
                new Pattern.Length(0, Pattern.Length.UNBOUNDED),
                false,
                true,
                start,
                edge,
                found,
                cost,
                null,
                null,
                null,
                rows.target().resident());
        Plan paths = rows.plan()
                .distinct(start, List.of())
                .search(
                        search,
                        Searches.withValues(edges(catalog, types, edge), edge, new Read(edge.to()))
                                .plan());
        rows = rows.with(new Joining(Node.Role.PATHS, "").onIds(start).of(rows.plan(), paths));
        Expression nodes = new Operate(
                Operation.ADD, new Operate(Operation.LIST, new Read(clause.start())), new Read(found.nodes()));
        Variable sum = catalog.fresh("sum", Type.ANY);
        Variable step = catalog.fresh("step", Type.ANY);
        return Entities.let(rows, clause.path(), new Operate(Operation.PATH, nodes, new Read(found.relationships())))
                .let(
                        clause.weight(),
                        new Reduce(
                                sum,
                                new Literal(0.0),
                                step,
                                new Read(found.relationships()),
                                new Operate(Operation.ADD, new Read(sum), weight.apply(step))));
    }

    private static Rows edges(Catalog catalog, String types, Node.SearchEdge edge) {
        List<LabelTest> forwards = new ArrayList<>();
        List<LabelTest> backwards = new ArrayList<>();
        for (String written : Splitter.on('|').split(types)) {
            String name = CharMatcher.anyOf("<>:` ").trimFrom(written);
            LabelTest type = name.isEmpty() ? LabelTest.NONE : new LabelTest.Name(name);
            if (written.contains(">") || !written.contains("<")) {
                forwards.add(type);
            }
            if (written.contains("<") || !written.contains(">")) {
                backwards.add(type);
            }
        }
        Rows out = edges(catalog, new LabelTest.Any(forwards), Pattern.Direction.OUT, edge);
        Rows in = edges(catalog, new LabelTest.Any(backwards), Pattern.Direction.IN, edge);
        // A loop is on no cheapest path, and would come twice.
        return out.with(Plan.union(List.of(out.plan(), in.plan()), out.plan().outputs()))
                .filter(new Operate(Operation.NOT_EQUAL, new Read(edge.from()), new Read(edge.to())));
    }

    private static Rows edges(Catalog catalog, LabelTest types, Pattern.Direction direction, Node.SearchEdge edge) {
        return Scans.edges(
                catalog,
                edge.id(),
                types,
                catalog.target().tables().ways(types, direction),
                edge.from(),
                edge.to(),
                false);
    }
}
