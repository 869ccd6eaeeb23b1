package org.flinkcypher.plan.translate;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;

/**
 * Plans single hops. A relationship is seen only while both its ends exist, so an end is looked up only for its fields.
 *
 * <p>From a few rows, a hop as a rule follows the raw edges and then looks up what it reached. From many, the edges look up their
 * far end first: what is stored then follows the edges and not the paths, and a hop whose end nobody reads is a degree.
 */
final class Hops {
    private static final double WIDE_FAN_OUT = 64;

    private final PatternGraph graph;
    private final Conditions conditions;
    private final Catalog catalog;
    private final boolean resident;

    Hops(Catalog catalog, PatternGraph graph, Conditions conditions) {
        this.catalog = catalog;
        this.graph = graph;
        this.conditions = conditions;
        resident = catalog.target().resident();
    }

    /** Edges ready to be joined, and whether they are free of this query's conditions. */
    record Side(Frame rows, boolean shared) {}

    /** Keeps the rows in which a node that is already bound fits its place in the pattern. */
    static void checkBound(Frame frame, PatternGraph graph, Variable node) {
        frame.requireNonNull(node);
        if (!graph.labels(node).equals(LabelTest.NONE)) {
            Lowering.filter(frame, List.of(new HasLabels(new Read(node), graph.labels(node))));
        }
    }

    Frame scanNodes(Variable node) {
        Frame nodes = Scans.nodes(catalog, node, graph.tables(node), graph.labels(node));
        conditions.applyEarly(nodes);
        return nodes;
    }

    /** A hop's relationships, with the labels of neither end checked. */
    Frame scanEdges(Edge edge, Variable near) {
        Variable far = edge.far(near);
        Variable end = far.equals(near) ? catalog.fresh("", Type.NODE) : far;
        Frame edges = Scans.edges(catalog, edge.variable(), edge.types(), graph.ways(edge, near), near, end);
        if (far.equals(near)) {
            edges.plan = edges.plan.filter(new Operate(Operation.EQUAL, new Read(near), new Read(end)));
        }
        return edges;
    }

    /** Keeps the rows whose node, the end of one of its hops, has its labels, and gives them its fields. */
    void lookUp(Frame frame, Variable node) {
        lookUp(frame, node, graph.tables(node).stream().allMatch(table -> isCertain(node, table)));
    }

    /** The same for a node that is known to exist, but may be of any table. */
    void lookUpReached(Frame frame, Variable node) {
        boolean anyNodeFits = graph.labels(node).equals(LabelTest.NONE)
                && graph.tables(node).equals(new Tables(catalog.target().schema()).nodes(LabelTest.NONE));
        lookUp(frame, node, anyNodeFits);
    }

    private void lookUp(Frame frame, Variable node, boolean certain) {
        Frame nodes = Scans.nodes(catalog, node, graph.tables(node), graph.labels(node));
        boolean filtered = !resident && conditions.applyEarly(nodes);
        frame.join(
                new Joining(Node.Role.NODE_LOOKUP, graph.describe(node))
                        .onIds(List.of(node))
                        .removableIf(certain && !filtered)
                        .sharedIf(resident),
                nodes);
    }

    /**
     * A hop's relationships as the right side of a join.
     *
     * @param resolved whether they look up their far end
     * @param filtered whether they take the conditions that read nothing else
     */
    Side side(Edge edge, Variable near, boolean resolved, boolean filtered) {
        Frame edges = scanEdges(edge, near);
        boolean own = filtered && conditions.applyEarly(edges, edge.variable()::equals);
        if (resolved) {
            Variable far = edge.far(near);
            lookUp(edges, far);
            own |= filtered && conditions.applyEarly(edges, List.of(edge.variable(), far)::contains);
        }
        return new Side(edges, resident && !own);
    }

    /** Over a resident graph, testing a few rows beats building an index of the edges that pass. */
    boolean filtersEdgesFor(Frame frame) {
        return !(resident && frame.anchored);
    }

    /** Follows a hop from its bound end or, if both are bound, searches for it. */
    void expand(Frame frame, Edge edge, Variable near) {
        Variable far = edge.far(near);
        boolean into = frame.has(far);
        Set<Variable> tested = into ? Set.of() : fieldsTestedInPassing(frame, edge, near);
        boolean resolved = !into && (!frame.anchored || !tested.isEmpty());
        Side side = side(edge, near, resolved, filtersEdgesFor(frame));
        Joining expansion = expansion(edge, near, into).sharedIf(side.shared());
        if (!tested.isEmpty()) {
            expansion.adding(added -> added.equals(far) || !catalog.owner(added).equals(far) || tested.contains(added));
        }
        if (!catalog.target().fast()) {
            // Reading each relationship keeps the hop from shrinking to a degree.
            expansion.where(new Operate(Operation.IS_NOT_NULL, new Read(edge.variable())));
        }
        frame.join(expansion, side.rows());
        if (!into && !resolved) {
            // A lookup may keep its rows, so it gets as few and as narrow ones as can be.
            conditions.applyEarly(frame, variable -> frame.has(variable) && !variable.equals(far));
            lookUp(frame, far);
        }
        frame.singleRow = false;
        conditions.applyEarly(frame);
    }

    /**
     * Over a resident graph, the far end's properties that conditions test after a hop that fans out widely. Its CSR then
     * holds a copy of them, which is read in order, where each lookup would miss the processor's cache.
     */
    private Set<Variable> fieldsTestedInPassing(Frame frame, Edge edge, Variable near) {
        Variable far = edge.far(near);
        Set<Variable> fields = new HashSet<>();
        if (resident && frame.anchored && graph.fanOut(edge, near) >= WIDE_FAN_OUT) {
            conditions.pending().stream()
                    .filter(Conditions::isMovable)
                    .filter(condition -> Expressions.variables(condition).equals(Set.of(far)))
                    .forEach(condition -> Expressions.walk(condition, part -> {
                        if (part instanceof Property property
                                && property.target().equals(new Read(far))) {
                            fields.add(catalog.field(far, Field.property(property.key())));
                        }
                    }));
        }
        return fields;
    }

    /** Follows both hops of a wedge. Nothing may change later, since neither keeps its rows. */
    void intersect(Frame frame, Wedge wedge) {
        Side listed = side(wedge.listed(), wedge.listedEnd(), true, true);
        Side closing = side(wedge.closing(), wedge.closingEnd(), false, true);
        frame.join(listing(wedge).sharedIf(listed.shared()), listed.rows());
        frame.join(intersection(wedge).sharedIf(closing.shared()), closing.rows());
        frame.singleRow = false;
        conditions.applyEarly(frame);
    }

    Joining listing(Wedge wedge) {
        return expansion(wedge.listed(), wedge.listedEnd(), false).listing(wedge.apex());
    }

    Joining intersection(Wedge wedge) {
        return expansion(wedge.closing(), wedge.closingEnd(), true).intersecting();
    }

    Joining expansion(Edge edge, Variable near, boolean into) {
        return new Joining(Node.Role.EXPAND, graph.describe(edge, near) + (into ? " into" : ""))
                .onIds(keys(edge, near, into));
    }

    static List<Variable> keys(Edge edge, Variable near, boolean into) {
        return into && !edge.far(near).equals(near) ? List.of(near, edge.far(near)) : List.of(near);
    }

    /** Whether every end in this table of a relationship is sure to match. */
    private boolean isCertain(Variable node, String name) {
        TableSchema table = catalog.target().schema().table(name);
        return Boolean.TRUE.equals(Tables.verdict(graph.labels(node), table));
    }
}
