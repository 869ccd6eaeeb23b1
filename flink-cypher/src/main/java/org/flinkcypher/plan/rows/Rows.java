package org.flinkcypher.plan.rows;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.cost.Estimate;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** A plan, and what is known of its rows. Planning a clause or an expression makes new ones from them. */
public record Rows(Catalog catalog, Plan plan, Nesting nesting, Order order, Facts facts) {
    /**
     * Where the rows stand among subqueries.
     *
     * @param keys the variables that tell one outer row from another. Every aggregate and limit is for each of them
     * @param keyRows one row for each key, with the outer variables that the subquery reads
     * @param callers the outer rows of the enclosing subqueries that read nothing of them, and so run once. Such a
     *     subquery must raise no error while it has no outer row
     * @param awaitsCallers whether these rows are already dropped unless there are such outer rows
     */
    public record Nesting(List<Variable> keys, Plan keyRows, List<Plan> callers, boolean awaitsCallers) {}

    /**
     * Bags have no order, so the order that Cypher gives the rows is kept as sort keys.
     *
     * @param loose whether they only keep each unwound list, subquery or union in order, among rows that otherwise have none.
     * {@code collect} and {@code LIMIT} follow such an order, but a result is not sorted for it
     * @param singleRow whether there is at most one row for each outer row
     */
    public record Order(List<Node.SortKey> keys, boolean loose, boolean singleRow) {
        public static final Order NONE = new Order(List.of(), false, false);
        public static final Order SINGLE_ROW = new Order(List.of(), false, true);

        /** Orders rows that the present keys leave tied. */
        public Order then(List<Node.SortKey> more) {
            return new Order(
                    Stream.concat(keys.stream(), more.stream()).toList(),
                    loose || (keys.isEmpty() && !singleRow),
                    singleRow);
        }

        public List<Variable> variables() {
            return keys.stream().map(Node.SortKey::variable).toList();
        }

        public Order ofSingleRow(boolean single) {
            return new Order(keys, loose, single);
        }
    }

    /** The same rows with one more variable. */
    public record Named(Rows rows, Variable variable) {
        /** The variable and then these, as the keys of a join. */
        public List<Variable> before(List<Variable> others) {
            return Stream.concat(Stream.of(variable), others.stream()).toList();
        }
    }

    public static Rows of(Catalog catalog, Plan plan, Facts facts) {
        return new Rows(catalog, plan, new Nesting(List.of(), plan, List.of(), false), Order.NONE, facts);
    }

    /** The one empty row from which a query starts. */
    public static Rows unit(Catalog catalog) {
        return of(catalog, Plan.unit(), Facts.NONE).with(Order.SINGLE_ROW);
    }

    public Rows with(Plan other) {
        return new Rows(catalog, other, nesting, order, facts);
    }

    public Rows with(Nesting other) {
        return new Rows(catalog, plan, other, order, facts);
    }

    public Rows with(Order other) {
        return new Rows(catalog, plan, nesting, other, facts);
    }

    public Rows with(Facts other) {
        return new Rows(catalog, plan, nesting, order, other);
    }

    public Target target() {
        return catalog.target();
    }

    public Estimate estimate() {
        return catalog.estimator().of(plan);
    }

    /** What these rows cost beyond some that they are made of. */
    public double costOver(Rows given) {
        return catalog.costs().of(plan, given.plan);
    }

    public boolean isUnit() {
        return plan.node() instanceof Node.Unit;
    }

    public boolean has(Variable variable) {
        return plan.outputs().contains(variable);
    }

    /** The variables that belong to the outer row, and so outlast aggregates and unions. */
    public List<Variable> outerVariables() {
        return nesting.keyRows().outputs().stream().filter(this::has).toList();
    }

    /** Adds a variable, computed from the plan's own. */
    public Rows let(Variable variable, Expression lowered) {
        return with(plan.let(variable, lowered));
    }

    public Rows filter(Expression lowered) {
        return with(plan.filter(lowered));
    }

    /** A variable that holds an expression over the plan's own. */
    public Named name(Expression lowered, String name) {
        if (lowered instanceof Read read) {
            return new Named(this, read.variable());
        }
        Variable column = catalog.fresh(name, Type.ANY);
        return new Named(let(column, lowered), column);
    }

    /** The rows without these fields of their nodes, which are then looked up again where they are read. Sort keys stay. */
    public Rows withoutNodeFields(Predicate<Variable> dropped) {
        List<Variable> kept = plan.outputs().stream()
                .filter(variable -> !(canBeFetchedAgain(variable) && dropped.test(variable)))
                .toList();
        return kept.size() == plan.outputs().size() ? this : with(plan.keeping(kept));
    }

    private boolean canBeFetchedAgain(Variable variable) {
        Variable owner = catalog.owner(variable);
        return !owner.equals(variable)
                && owner.type().kind() == Type.Kind.NODE
                && has(owner)
                && order.keys().stream().noneMatch(key -> key.variable().equals(variable));
    }

    /** The rows, ready for an expression that might fail. */
    public Rows awaitingCallers() {
        Plan called = plan;
        for (Plan caller : nesting.awaitsCallers() ? List.<Plan>of() : nesting.callers()) {
            Variable exists = catalog.fresh("called", Type.BOOLEAN);
            called = new Joining(Node.Role.JOIN, "outer rows")
                    .exists(exists)
                    .of(called, caller)
                    .filter(new Read(exists));
        }
        return with(called).with(new Nesting(nesting.keys(), nesting.keyRows(), nesting.callers(), true));
    }

    /** A variable that is null exactly where the given one is, and that differs between fewer rows if there is such a one. */
    public Variable presenceOf(Variable variable) {
        Variable marker = facts.presence().get(variable);
        return marker != null && has(marker) ? marker : variable;
    }

    public Rows withoutNull(Variable variable) {
        return facts.isNonNull(variable)
                ? this
                : filter(new Operate(Operation.IS_NOT_NULL, new Read(variable)))
                        .with(facts.withNonNull(List.of(variable)));
    }

    /** Joins other rows to these, and learns what is known of the variables that they bring. */
    public Rows join(Joining joining, Rows right) {
        Plan joined = joining.of(plan, right.plan);
        boolean inner = joined.node() instanceof Node.Join join && join.kind().isInner();
        Predicate<Variable> isOutput = joined.outputs()::contains;
        return with(joined)
                .with(facts.and(
                        right.facts,
                        variable -> isOutput.test(variable) && (inner || !has(variable)),
                        variable -> inner && isOutput.test(variable)));
    }
}
