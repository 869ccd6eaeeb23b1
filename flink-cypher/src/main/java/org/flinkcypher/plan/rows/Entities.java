package org.flinkcypher.plan.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.jspecify.annotations.Nullable;

/** Rewrites what an expression says of nodes and relationships into reads of their id and field columns. */
public final class Entities {
    /** Grows by the lookups that the expression needs. */
    private Rows rows;

    private final Catalog catalog;

    /** Variables, with all their fields, that the rows are about to be joined with. */
    private final Set<Variable> joined;

    private Entities(Rows rows, Set<Variable> joined) {
        this.rows = rows;
        this.joined = joined;
        catalog = rows.catalog();
    }

    /** Lowers an expression that needs no operator of its own, looking up whatever node fields the rows lack. */
    public static Lowered lower(Rows rows, Expression expression) {
        return new Entities(rows, Set.of()).lowered(expression);
    }

    /** The same for the condition of a join. */
    public static Lowered lowerForPairs(Rows left, Rows right, Expression condition) {
        return new Entities(left, right.plan().outputs()).lowered(condition);
    }

    /** Gives a variable the value of such an expression, which is an id if the variable is. */
    public static Rows let(Rows rows, Variable variable, Expression value) {
        Rows named = lower(rows, rows.catalog().isId(variable) ? new Operate(Operation.NODE_ID, value) : value)
                .as(variable);
        Set<String> tables = value instanceof Read read ? rows.facts().tables().get(read.variable()) : null;
        return tables == null ? named : named.with(named.facts().withTables(variable, tables));
    }

    /** A variable's value, with all labels and properties if it is an entity. */
    public static Lowered whole(Rows rows, Variable variable) {
        Entities entities = new Entities(rows, Set.of());
        Expression value = rows.catalog().isId(variable) ? entities.value(variable, true) : new Read(variable);
        return new Lowered(entities.rows, value);
    }

    private Lowered lowered(Expression expression) {
        Expression value = lower(expression);
        return new Lowered(rows, value);
    }

    private Expression lower(Expression expression) {
        Variable entity = idVariable(expression);
        if (entity != null) {
            return value(entity, catalog.usage().carriesAll());
        } else if (expression instanceof Operate e
                && GraphAccess.isDerivedField(e)
                && has(DerivedFields.elementOf(e))) {
            return derived(e);
        }
        List<Expression> operands = Expressions.children(expression);
        Variable first = operands.isEmpty() ? null : idVariable(operands.get(0));
        Expression direct = first == null ? onPath(expression) : onEntity(expression, first);
        return direct != null ? direct : Expressions.mapChildren(expression, this::lower);
    }

    private @Nullable Expression onEntity(Expression expression, Variable entity) {
        boolean isNode = entity.type().kind() == Type.Kind.NODE;
        if (expression instanceof Property property) {
            return field(entity, Field.property(property.key()));
        } else if (expression instanceof HasLabels test) {
            return isCertain(entity, test.test())
                    ? Expression.TRUE
                    : new HasLabels(field(entity, Field.LABELS), test.test());
        } else if (Usage.readsAllOfFirstOperand(expression)) {
            Expression target = new Read(entity);
            return Expressions.mapChildren(
                    expression, operand -> operand.equals(target) ? value(entity, true) : lower(operand));
        } else if (expression instanceof Expression.Call call) {
            if (call.function().equals(isNode ? "labels" : "type")) {
                return field(entity, Field.LABELS);
            }
            return call.function().equals("id") ? new Read(entity) : null;
        } else if (expression instanceof Operate e) {
            return switch (e.operation()) {
                case IS_NULL, IS_NOT_NULL -> new Operate(e.operation(), new Read(rows.presenceOf(entity)));
                case EQUAL, NOT_EQUAL -> isIdLike(e.operands().get(1), entity) ? e : null;

                case NODE_ID -> isNode ? new Read(entity) : null;
                case RELATIONSHIP_ID -> isNode ? null : new Read(entity);
                case START_ID -> isNode ? null : field(entity, Field.START);
                case END_ID -> isNode ? null : field(entity, Field.END);
                default -> null;
            };
        }
        return null;
    }

    private Expression derived(Operate read) {
        Variable field = catalog.derived().fieldOf(read);
        rows = has(field) ? rows : catalog.derived().addTo(rows, read);
        return new Read(field);
    }

    private @Nullable Expression onPath(Expression expression) {
        if (expression instanceof Expression.Call call
                && (call.function().equals("length") || call.function().equals("size"))
                && call.arguments().get(0) instanceof Read path
                && rows.has(catalog.length(path.variable()))) {
            return new Read(catalog.length(path.variable()));
        }
        return null;
    }

    private boolean isIdLike(Expression expression, Variable entity) {
        Variable other = idVariable(expression);
        return other != null && other.type().equals(entity.type());
    }

    private boolean isCertain(Variable node, LabelTest test) {
        Set<String> tables = rows.facts().tables().get(node);
        return tables != null
                && rows.facts().isNonNull(node)
                && tables.stream()
                        .allMatch(table -> Boolean.TRUE.equals(
                                Tables.verdict(test, rows.target().schema().table(table))));
    }

    private @Nullable Variable idVariable(Expression expression) {
        return expression instanceof Read read && catalog.isId(read.variable()) && has(read.variable())
                ? read.variable()
                : null;
    }

    private boolean has(Variable variable) {
        return rows.has(variable) || joined.contains(variable);
    }

    private Expression value(Variable entity, boolean whole) {
        Usage usage = catalog.usage();
        List<Expression> entries = new ArrayList<>();
        Optional<Set<String>> keys = !whole
                ? Optional.of(usage.carriedKeys())
                : entity.type().kind() == Type.Kind.NODE ? catalog.propertiesApart(tablesOf(entity)) : Optional.empty();
        for (String key : keys.orElse(Set.of())) {
            entries.add(new Literal(key));
            entries.add(field(entity, Field.property(key)));
        }
        Expression properties = keys.isEmpty() ? field(entity, Field.PROPERTIES) : new Operate(Operation.MAP, entries);
        if (entity.type().kind() == Type.Kind.NODE) {
            Expression labels = whole || usage.carriesLabels() ? field(entity, Field.LABELS) : new Literal(List.of());
            return new Operate(Operation.NODE, new Read(entity), labels, properties);
        }
        return new Operate(
                Operation.RELATIONSHIP,
                new Read(entity),
                field(entity, Field.LABELS),
                field(entity, Field.START),
                field(entity, Field.END),
                properties);
    }

    private Set<String> tablesOf(Variable node) {
        return rows.facts().tables().getOrDefault(node, rows.target().tables().nodes(LabelTest.NONE));
    }

    /** A node loses its fields in an aggregate, and has none when it comes out of a list. */
    private Expression field(Variable entity, Field field) {
        Variable column = catalog.field(entity, field);
        if (!has(column)) {
            rows = rows.join(
                    new Joining(Node.Role.NODE_LOOKUP, "(" + ExpressionText.of(entity) + ")")
                            .onIds(List.of(entity))
                            .outerIf(!rows.facts().isNonNull(entity))
                            .removableIf(true)
                            .sharedIf(rows.target().resident()),
                    Scans.nodes(catalog, entity, tablesOf(entity), LabelTest.NONE));
        }
        if (!has(column)) {
            throw new IllegalStateException("No scan offers " + column.name());
        }
        return new Read(column);
    }
}
