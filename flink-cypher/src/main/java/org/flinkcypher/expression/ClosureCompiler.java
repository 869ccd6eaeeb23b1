package org.flinkcypher.expression;

import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Containers;
import org.flinkcypher.function.DeferredFailure;
import org.flinkcypher.function.Functions;
import org.flinkcypher.function.LimitException;
import org.flinkcypher.function.Operations;
import org.flinkcypher.function.ScalarFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Turns an expression into closures. */
final class ClosureCompiler {
    private static final Set<Operation> NESTING =
            Set.of(Operation.LIST, Operation.MAP, Operation.MERGE_MAPS, Operation.ADD);

    private final List<Variable> layout;
    private final Map<Integer, Integer> localSlots = new HashMap<>();
    private final Set<Integer> columnsRead = new TreeSet<>();

    ClosureCompiler(List<Variable> layout) {
        this.layout = layout;
    }

    Frame newFrame() {
        return new Frame(layout.size() + localSlots.size());
    }

    int[] columnsRead() {
        return columnsRead.stream().mapToInt(Integer::intValue).toArray();
    }

    static int columnOf(Variable variable, List<Variable> layout) {
        for (int column = 0; column < layout.size(); column++) {
            if (layout.get(column).id() == variable.id()) {
                return column;
            }
        }
        throw new IllegalArgumentException(variable + " is not among " + layout);
    }

    static boolean isConstant(Expression expression) {
        return Expressions.variables(expression).isEmpty()
                && !Expressions.contains(
                        expression,
                        part -> part instanceof Expression.Call call
                                && !function(call).deterministic());
    }

    static boolean mayNest(Expression expression) {
        return Expressions.contains(
                expression, part -> part instanceof Expression.Operate e && NESTING.contains(e.operation()));
    }

    static boolean isCoalesce(Expression.Call call) {
        return call.function().equals("coalesce");
    }

    private static ScalarFunction function(Expression.Call call) {
        return Functions.lookup(call.function())
                .orElseThrow(() -> new IllegalArgumentException("There is no function " + call.function()));
    }

    Closure compile(Expression expression) {
        return compile(expression, true);
    }

    /** Within a constant part there is nothing to gain from folding, unless a loop repeats it. */
    private Closure compile(Expression expression, boolean fold) {
        if (expression instanceof Expression.Literal literal) {
            Object value = literal.value();
            return frame -> value;
        } else if (expression instanceof Expression.Read read) {
            int slot = slotOf(read.variable());
            return frame -> frame.slots[slot];
        } else if (fold && isConstant(expression)) {
            return new Folded(compile(expression, false));
        } else if (expression instanceof Expression.Property property) {
            Closure target = compile(property.target(), fold);
            return frame -> {
                try {
                    return Containers.property(target.evaluate(frame), property.key());
                } catch (EvaluationException e) {
                    throw e.at(property);
                }
            };
        } else if (expression instanceof Expression.HasLabels hasLabels) {
            Closure target = compile(hasLabels.target(), fold);
            LabelCheck check = new LabelCheck(hasLabels.test());
            return frame -> check.test(target.evaluate(frame));
        } else if (expression instanceof Expression.Operate operate) {
            return operate(operate, compileAll(operate.operands(), fold));
        } else if (expression instanceof Expression.Call call) {
            Closure[] arguments = compileAll(call.arguments(), fold);
            return isCoalesce(call) ? coalesce(arguments) : strict(call, function(call)::apply, arguments);
        } else if (expression instanceof Expression.Case choice) {
            return choose(
                    compileAll(choice.conditions(), fold),
                    compileAll(choice.results(), fold),
                    compile(choice.otherwise(), fold));
        } else if (expression instanceof Expression.Comprehension e) {
            return ListLoops.comprehension(
                    declare(e.item()), compile(e.list(), fold), compile(e.filter()), compile(e.result()));
        } else if (expression instanceof Expression.Quantified e) {
            return ListLoops.quantified(
                    e.quantifier(), declare(e.item()), compile(e.list(), fold), compile(e.predicate()));
        } else if (expression instanceof Expression.Reduce e) {
            return ListLoops.reduce(
                    declare(e.accumulator()),
                    compile(e.initial(), fold),
                    declare(e.item()),
                    compile(e.list(), fold),
                    compile(e.step()));
        }
        throw new IllegalArgumentException("The planner should have replaced " + expression);
    }

    private Closure[] compileAll(List<Expression> expressions, boolean fold) {
        return expressions.stream().map(expression -> compile(expression, fold)).toArray(Closure[]::new);
    }

    private int declare(Variable variable) {
        localSlots.putIfAbsent(variable.id(), layout.size() + localSlots.size());
        return slotOf(variable);
    }

    private int slotOf(Variable variable) {
        Integer local = localSlots.get(variable.id());
        if (local != null) {
            return local;
        }
        int column = columnOf(variable, layout);
        columnsRead.add(column);
        return column;
    }

    private static Closure operate(Expression.Operate site, Closure[] operands) {
        Operation operation = site.operation();
        if (operation == Operation.AND || operation == Operation.OR) {
            return connective(operation == Operation.OR, operands);
        } else if (operation == Operation.TRY) {
            return frame -> {
                try {
                    return operands[0].evaluate(frame);
                } catch (EvaluationException e) {
                    return operands[1].evaluate(frame);
                }
            };
        } else if (operation == Operation.FAILURE) {
            return failure(site.operands().get(0), operands);
        } else if (operation == Operation.IN) {
            Membership membership = new Membership();
            return frame -> membership.test(operands[0].evaluate(frame), operands[1].evaluate(frame));
        }
        return strict(site, Operations.of(operation), operands);
    }

    private static Closure failure(Expression attempted, Closure[] operands) {
        IdentityHashMap<Object, String> names = new IdentityHashMap<>();
        DeferredFailure.sites(attempted).forEach((name, site) -> names.put(site, name));
        return frame -> {
            try {
                operands[0].evaluate(frame);
                return null;
            } catch (EvaluationException e) {
                List<Object> culprits = Arrays.stream(operands)
                        .skip(1)
                        .map(node -> node.evaluate(frame))
                        .filter(Objects::nonNull)
                        .toList();
                return DeferredFailure.of(names.getOrDefault(e.site(), ""), e, culprits);
            }
        };
    }

    private static Closure strict(Expression site, Operations.Body body, Closure[] operands) {
        @Nullable Object[] values = new Object[operands.length];
        return frame -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = operands[i].evaluate(frame);
            }
            try {
                return body.apply(values);
            } catch (EvaluationException e) {
                throw e.at(site);
            }
        };
    }

    /** An operand that decides the answer hides the failures of the others, wherever they stand. */
    private static Closure connective(boolean deciding, Closure[] operands) {
        return frame -> {
            EvaluationException failure = null;
            boolean open = false;
            for (Closure operand : operands) {
                try {
                    Boolean truth = Operations.truth(operand.evaluate(frame));
                    if (truth == null) {
                        open = true;
                    } else if (truth == deciding) {
                        return deciding;
                    }
                } catch (LimitException e) {
                    throw e;
                } catch (EvaluationException e) {
                    failure = failure == null ? e : failure;
                }
            }
            if (failure != null) {
                throw failure;
            }
            return open ? null : Boolean.valueOf(!deciding);
        };
    }

    private static Closure choose(Closure[] conditions, Closure[] results, Closure otherwise) {
        return frame -> {
            for (int i = 0; i < conditions.length; i++) {
                if (Boolean.TRUE.equals(Operations.truth(conditions[i].evaluate(frame)))) {
                    return results[i].evaluate(frame);
                }
            }
            return otherwise.evaluate(frame);
        };
    }

    private static Closure coalesce(Closure[] choices) {
        return frame -> {
            for (Closure choice : choices) {
                Object value = choice.evaluate(frame);
                if (value != null) {
                    return value;
                }
            }
            return null;
        };
    }

    /** A constant, worked out when a row first needs it. */
    private static final class Folded implements Closure {
        private final Closure constant;
        private boolean known;
        private @Nullable Object value;
        private @Nullable EvaluationException failure;

        Folded(Closure constant) {
            this.constant = constant;
        }

        @Override
        public @Nullable Object evaluate(Frame frame) {
            if (!known) {
                known = true;
                try {
                    value = constant.evaluate(new Frame(frame.slots.length));
                } catch (EvaluationException e) {
                    failure = e;
                }
            }
            if (failure != null) {
                throw failure;
            }
            return value;
        }
    }
}
