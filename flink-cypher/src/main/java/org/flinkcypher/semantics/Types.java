package org.flinkcypher.semantics;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.function.Functions;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Type.Kind;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Infers what an expression is sure to give, if it gives a value at all. */
public final class Types {
    /** The accumulators of the enclosing {@code reduce} calls that are assumed to hold no entity. */
    private final Set<Variable> assumedStored = new HashSet<>();

    private final Function<Expression, @Nullable Type> known;

    private Types(Function<Expression, @Nullable Type> known) {
        this.known = known;
    }

    public static Type of(Expression expression) {
        return of(expression, part -> null);
    }

    /** The same where more is known of some parts than the query itself says. */
    public static Type of(Expression expression, Function<Expression, @Nullable Type> known) {
        return new Types(known).infer(expression);
    }

    public static Type ofAggregate(AggregateFunction function, Type argument) {
        return switch (function) {
            case COUNT -> Type.INTEGER;
            // The sum of no rows is the integer 0, whatever the argument's type.
            case SUM -> argument.isNumber() ? Type.either(argument, Type.INTEGER) : Type.STORED;
            case AVG -> argument.isNumber() ? Type.either(argument, Type.NUMBER) : Type.STORED;
            case MIN, MAX, FIRST -> argument;
            case COLLECT, COLLECT_ALL -> Type.listOf(argument);
            case STDEV, STDEVP -> Type.NUMBER;
            case PERCENTILE_CONT, PERCENTILE_DISC -> argument.kind() == Kind.DECIMAL ? argument : Type.NUMBER;
        };
    }

    /** The type of an item under {@code UNWIND}, which takes a value that is no list as its only item. */
    public static Type item(Type list) {
        return list.kind() == Kind.LIST ? list.item() : list;
    }

    private Type infer(Expression expression) {
        Type given = known.apply(expression);
        if (given != null) {
            return given;
        } else if (expression instanceof Expression.Literal e) {
            return ofValue(e.value());
        } else if (expression instanceof Expression.Parameter) {
            return Type.STORED;
        } else if (expression instanceof Expression.Read e) {
            return assumedStored.contains(e.variable())
                    ? Type.STORED
                    : e.variable().type();
        } else if (expression instanceof Expression.Property e) {
            return entry(infer(e.target()));
        } else if (expression instanceof Expression.Operate e) {
            return operation(e);
        } else if (expression instanceof Expression.Call e) {
            return Functions.lookup(e.function()).orElseThrow().resultType(inferAll(e.arguments()));
        } else if (expression instanceof Expression.Case e) {
            return Type.either(anyOf(e.results()), infer(e.otherwise()));
        } else if (expression instanceof Expression.Comprehension e) {
            return Type.listOf(infer(e.result()));
        } else if (expression instanceof Expression.Reduce e) {
            return reduction(e);
        } else if (expression instanceof Expression.Subquery e) {
            return switch (e.kind()) {
                case EXISTS -> Type.BOOLEAN;
                case COUNT -> Type.INTEGER;
                case COLLECT -> Type.listOf(infer(e.result()));
            };
        }
        return Type.BOOLEAN;
    }

    /** By induction: if the first value holds no entity, and no step from such a value does, then none does. */
    private Type reduction(Expression.Reduce reduce) {
        Type initial = infer(reduce.initial());
        if (initial.mayHoldEntity()) {
            return Type.ANY;
        }
        assumedStored.add(reduce.accumulator());
        Type step = infer(reduce.step());
        assumedStored.remove(reduce.accumulator());
        return step.mayHoldEntity() ? Type.ANY : Type.either(initial, step);
    }

    private Type operation(Expression.Operate operate) {
        List<Expression> operands = operate.operands();
        return switch (operate.operation()) {
            case AND, OR, XOR, NOT, EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> Type.BOOLEAN;
            case IS_NULL, IS_NOT_NULL, IN, STARTS_WITH, ENDS_WITH, CONTAINS, MATCHES -> Type.BOOLEAN;
            case ADD -> sum(infer(operands.get(0)), infer(operands.get(1)));
            case SUBTRACT, MULTIPLY, DIVIDE, MODULO -> arithmetic(infer(operands.get(0)), infer(operands.get(1)));
            case POWER, WEIGHT -> Type.FLOAT;
            case NEGATE -> arithmetic(Type.INTEGER, infer(operands.get(0)));
            case INDEX -> entry(infer(operands.get(0)));
            case SLICE -> Type.listOf(infer(operands.get(0)).item());
            case LIST -> Type.listOf(anyOf(operands));
            case MAP, MAP_OF_PAIRS, MERGE_MAPS, OTHER_ENTRIES -> Type.MAP;
            case TRY -> anyOf(operands);
            case FAILURE, READING -> Type.STORED;
            case LABEL_NAMES -> Type.listOf(Type.STRING);
            case RAISE, AT_MOST_ABOVE, STAYS_IN_ORDER, HAS_TYPE, ALL_REDUCE, IN_NODE_SET -> Type.BOOLEAN;
            case SORT_KEY, KIND_KEY, NOW, CLOCK_READING, NODE_ID, RELATIONSHIP_ID, START_ID, END_ID, CEILING_MILLIS ->
                Type.INTEGER;
            case NODE -> Type.NODE;
            case RELATIONSHIP -> Type.RELATIONSHIP;
            case PATH -> Type.PATH;
            case JOIN_KEY, COMPARABLE_KIND, CANONICAL, READING_KEY -> Type.ANY;
            case FINGERPRINT -> Type.STRING;
        };
    }

    private static Type entry(Type container) {
        return container.isEntity() ? Type.STORED : container.item();
    }

    private static Type sum(Type a, Type b) {
        if (a.kind() == Kind.LIST || b.kind() == Kind.LIST) {
            return Type.listOf(Type.either(item(a), item(b)));
        } else if (a.mayHoldEntity() || b.mayHoldEntity()) {
            return Type.ANY;
        }
        return a.kind() == Kind.STRING && b.kind() == Kind.STRING ? Type.STRING : arithmetic(a, b);
    }

    private static Type arithmetic(Type a, Type b) {
        if (!a.isNumber() || !b.isNumber()) {
            return Type.STORED;
        }
        // Otherwise one may be a decimal, which a float gives way to.
        boolean mixesIntegerAndFloat = Set.copyOf(List.of(a, b)).equals(Set.of(Type.INTEGER, Type.FLOAT));
        return mixesIntegerAndFloat ? Type.FLOAT : Type.either(a, b);
    }

    private Type anyOf(List<Expression> expressions) {
        return inferAll(expressions).stream().reduce(Type.NULL, Type::either);
    }

    private List<Type> inferAll(List<Expression> expressions) {
        List<Type> types = new ArrayList<>();
        for (Expression expression : expressions) {
            types.add(infer(expression));
        }
        return types;
    }

    /** The planner also puts parameters and folded constants into literals. */
    private static Type ofValue(@Nullable Object value) {
        if (value == null) {
            return Type.NULL;
        } else if (value instanceof Boolean) {
            return Type.BOOLEAN;
        } else if (value instanceof Long) {
            return Type.INTEGER;
        } else if (value instanceof Double) {
            return Type.FLOAT;
        } else if (value instanceof BigDecimal) {
            return Type.DECIMAL;
        }
        return value instanceof String ? Type.STRING : Type.STORED;
    }
}
