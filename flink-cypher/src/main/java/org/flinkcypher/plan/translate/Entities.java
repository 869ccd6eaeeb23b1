package org.flinkcypher.plan.translate;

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
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.jspecify.annotations.Nullable;

/** Rewrites what an expression says of nodes and relationships into reads of their id and field columns. */
final class Entities {
    private final Frame frame;
    private final Catalog catalog;

    /** Variables, with all their fields, that the frame's rows are about to be joined with. */
    private final Set<Variable> joined;

    private Entities(Frame frame, Set<Variable> joined) {
        this.frame = frame;
        this.joined = joined;
        catalog = frame.catalog;
    }

    /** Lowers an expression that needs no operator of its own, looking up whatever node fields the rows lack. */
    static Expression lower(Frame frame, Expression expression) {
        return new Entities(frame, Set.of()).lower(expression);
    }

    /** The same for the condition of a join. */
    static Expression lowerForPairs(Frame left, Frame right, Expression condition) {
        return new Entities(left, right.plan.outputs()).lower(condition);
    }

    /** A variable's value, with all labels and properties if it is an entity. */
    static Expression whole(Frame frame, Variable variable) {
        return frame.catalog.isId(variable) ? new Entities(frame, Set.of()).value(variable, true) : new Read(variable);
    }

    private Expression lower(Expression expression) {
        Variable entity = idVariable(expression);
        if (entity != null) {
            return value(entity, catalog.usage().carriesAll());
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
                case IS_NULL, IS_NOT_NULL -> e;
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

    private @Nullable Expression onPath(Expression expression) {
        if (expression instanceof Expression.Call call
                && call.function().equals("length")
                && call.arguments().get(0) instanceof Read path
                && frame.has(catalog.length(path.variable()))) {
            return new Read(catalog.length(path.variable()));
        }
        return null;
    }

    private boolean isIdLike(Expression expression, Variable entity) {
        Variable other = idVariable(expression);
        return other != null && other.type().equals(entity.type());
    }

    private boolean isCertain(Variable node, LabelTest test) {
        Set<String> tables = frame.tables.get(node);
        return tables != null
                && frame.nonNull.contains(node)
                && tables.stream()
                        .allMatch(table -> Boolean.TRUE.equals(
                                Tables.verdict(test, frame.target().schema().table(table))));
    }

    private @Nullable Variable idVariable(Expression expression) {
        return expression instanceof Read read && catalog.isId(read.variable()) && has(read.variable())
                ? read.variable()
                : null;
    }

    private boolean has(Variable variable) {
        return frame.has(variable) || joined.contains(variable);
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
        return frame.tables.getOrDefault(node, new Tables(frame.target().schema()).nodes(LabelTest.NONE));
    }

    /** A node loses its fields in an aggregate, and has none when it comes out of a list. */
    private Expression field(Variable entity, Field field) {
        Variable column = catalog.field(entity, field);
        if (!has(column)) {
            frame.join(
                    new Joining(Node.Role.NODE_LOOKUP, "(" + ExpressionText.of(entity) + ")")
                            .onIds(List.of(entity))
                            .outerIf(!frame.nonNull.contains(entity))
                            .removableIf(true)
                            .sharedIf(frame.target().resident()),
                    Scans.nodes(catalog, entity, tablesOf(entity), LabelTest.NONE));
        }
        if (!has(column)) {
            throw new IllegalStateException("No scan offers " + column.name());
        }
        return new Read(column);
    }
}
