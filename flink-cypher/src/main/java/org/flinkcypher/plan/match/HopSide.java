package org.flinkcypher.plan.match;

import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/** One hop's relationships as the right side of an outer join or of a test for a match. */
final class HopSide {
    private HopSide() {}

    /**
     * @param tests conditions that cannot fail, of which the part applies those that read nothing else
     * @param resolved whether the relationships look up their far end
     */
    static Part of(
            Catalog catalog, PatternGraph graph, Hop hop, Variable near, List<Expression> tests, boolean resolved) {
        Variable far = hop.far(near);
        List<Variable> own = resolved ? List.of(hop.variable(), far) : List.of(hop.variable());
        Matching matching = new Matching(
                Rows.unit(catalog),
                graph,
                tests.stream()
                        .filter(test -> own.containsAll(Expressions.variables(test)))
                        .map(test -> Condition.of(catalog, test))
                        .toList(),
                Demand.of(Demand.Use.ROWS, List.of()),
                false);
        Part edges = matching.filtered(matching.edges(hop));
        if (!resolved) {
            return edges;
        }
        Part nodes = catalog.target().resident() ? matching.nodes(far) : matching.filtered(matching.nodes(far));
        Part joined = new Joins(matching).onNodes(edges, nodes);
        return new Part(
                joined.covered(),
                joined.rows(),
                joined.pending(),
                matching.conditions().isEmpty());
    }

    static boolean isShared(Part side) {
        return side.isBare() && side.rows().target().resident();
    }

    static List<Variable> keys(Hop hop, Variable near, boolean into) {
        return into && !hop.far(near).equals(near) ? List.of(near, hop.far(near)) : List.of(near);
    }
}
