package org.flinkcypher.plan.logical;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Recognises conditions on a whole variable-length hop that can be tested one step at a time. */
public final class PathConditions {
    private final Pattern pattern;
    private final Variable list;
    private final Pattern.Direction direction;
    private final Variable previous;
    private final Variable relationship;
    private final Variable node;
    private final Variable origin;

    /**
     * A condition on one step.
     *
     * @param ofNodes whether it must also hold of the node from which the steps are taken
     * @param suffices whether the whole condition holds once this does at every step
     */
    public record Step(Expression predicate, boolean ofNodes, boolean suffices) {}

    public PathConditions(Pattern pattern, Pattern.Hop hop, Variables variables) {
        this.pattern = pattern;
        list = hop.variable();
        direction = hop.direction();
        previous = variables.fresh("previous", Type.RELATIONSHIP);
        relationship = variables.fresh("step", Type.RELATIONSHIP);
        node = variables.fresh("next", Type.NODE);
        origin = variables.fresh("last", Type.NODE);
    }

    /** The relationship before {@link #relationship()}, in the order of the pattern. */
    public Variable previous() {
        return previous;
    }

    public Variable relationship() {
        return relationship;
    }

    /** The node that a step leaves. */
    public Variable origin() {
        return origin;
    }

    /** The node that a step reaches. */
    public Variable node() {
        return node;
    }

    public boolean isReadBy(Expression condition) {
        Set<Variable> read = Expressions.variables(condition);
        return read.contains(list) || read.contains(pattern.path());
    }

    /** Whether this only bounds the length from above, which no shorter path can then fail. */
    public boolean isUpperLimit(Expression condition) {
        return condition instanceof Operate e
                && (e.operation() == Operation.LESS || e.operation() == Operation.LESS_OR_EQUAL)
                && isLength(e.operands().get(0))
                && !isReadBy(e.operands().get(1));
    }

    /** Recognises {@code all} and {@code none} over the relationships or the nodes, where all else is known. */
    public Optional<Step> forEachStep(Expression condition, Predicate<Variable> known) {
        if (!(condition instanceof Quantified each)) {
            return Optional.empty();
        }
        boolean overNodes = isOfPath(each.list(), "nodes");
        if (!overNodes && !isOfPath(each.list(), "relationships") && !isList(each.list())) {
            return overEndsOfSteps(each);
        }
        Optional<Expression> tested = requiredOf(overNodes ? node : relationship, each);
        return tested.filter(test -> isTestable(test, known))
                .or(() -> tested.map(test -> Expressions.rewrite(test, this::asEndOfStep))
                        .filter(test -> isTestable(test, origin::equals)))
                .map(test -> new Step(
                        test, overNodes, isList(each.list()) || pattern.hops().size() == 1));
    }

    /** In one direction, {@code startNode} and {@code endNode} of a step's relationship are its two nodes. */
    private Expression asEndOfStep(Expression part) {
        boolean isEnd = direction != Pattern.Direction.BOTH
                && GraphAccess.isEndpoint(part)
                && Expressions.children(part).equals(List.of(new Read(relationship)));
        return isEnd
                ? new Read(
                        ((Expression.Call) part).function().equals("startnode") == (direction == Pattern.Direction.OUT)
                                ? origin
                                : node)
                : part;
    }

    /**
     * Recognises the forms that a quantified pattern takes: over all nodes but the first or the last, and
     * {@code all(i IN range(0, size(r) - 1) WHERE p(nodes(path)[i], r[i], nodes(path)[i + 1]))}. They may read nothing but the step.
     */
    private Optional<Step> overEndsOfSteps(Quantified each) {
        Variable path = pattern.path();
        if (path == null || pattern.hops().size() > 1) {
            return Optional.empty();
        }
        Expression nodes = new Expression.Call("nodes", new Read(path));
        Expression item = new Read(each.item());
        Expression last = new Operate(Operation.SUBTRACT, new Expression.Call("size", new Read(list)), new Literal(1L));
        Map<Expression, Map<Expression, Expression>> forms = Map.of(
                new Expression.Call("tail", nodes),
                Map.of(item, new Read(node)),
                StepTests.allButLast(nodes),
                Map.of(item, new Read(origin)),
                new Expression.Call("range", new Literal(0L), last),
                Map.of(
                        new Operate(Operation.INDEX, nodes, item), new Read(origin),
                        new Operate(Operation.INDEX, new Read(list), item), new Read(relationship),
                        new Operate(Operation.INDEX, nodes, new Operate(Operation.ADD, item, new Literal(1L))),
                                new Read(node)));
        return Optional.ofNullable(forms.get(each.list()))
                .flatMap(parts ->
                        required(each).map(test -> Expressions.rewrite(test, part -> parts.getOrDefault(part, part))))
                .filter(test -> isTestable(test, origin::equals))
                .map(test -> new Step(test, false, true));
    }

    /** Recognises {@code all} and {@code none} over the nodes between the ends, as a test of {@link #origin()} that cannot fail. */
    public Optional<Expression> forEachInnerNode(Expression condition) {
        if (!(condition instanceof Quantified each
                && pattern.hops().size() == 1
                && each.list() instanceof Operate slice
                && slice.operation() == Operation.SLICE
                && isOfPath(slice.operands().get(0), "nodes")
                && slice.operands().get(1).equals(new Literal(1L)))) {
            return Optional.empty();
        }
        Expression end = slice.operands().get(2);
        boolean stopsBeforeLast = end.equals(new Literal(-1L))
                || isLength(end)
                || Objects.equals(
                        shift(end, new Expression.Call("size", slice.operands().get(0))::equals), -1L);
        return requiredOf(origin, each)
                .filter(test -> stopsBeforeLast && Safety.isSafePredicate(test) && isTestable(test, origin::equals));
    }

    /** Whether a condition cannot fail, and only tests each step by itself. */
    public boolean holdsStepByStep(Expression condition) {
        return forEachInnerNode(condition).isPresent()
                || forEachStep(condition, unknown -> false)
                        .filter(step -> step.suffices() && Safety.isSafePredicate(step.predicate()))
                        .isPresent();
    }

    /** Recognises {@code all} and {@code none} over the nodes that steps can test, and gives what each must meet, if that cannot fail. */
    public Optional<Expression> ofEachNode(Expression condition) {
        return condition instanceof Quantified each
                        && each.item().type().equals(Type.NODE)
                        && holdsStepByStep(each.withPredicate(Expression.TRUE))
                ? required(each).filter(Safety::isSafePredicate)
                : Optional.empty();
    }

    /** Recognises {@code all(i IN range(0, size(r) - 2) WHERE p(r[i], r[i + 1]))}, however its indexes are shifted. */
    public Optional<Expression> forEachPair(Expression condition, Predicate<Variable> known) {
        if (!(condition instanceof Quantified each
                && each.list() instanceof Expression.Call range
                && range.function().equals("range")
                && range.arguments().size() == 2
                && range.arguments().get(0) instanceof Literal start
                && start.value() instanceof Long first
                && Objects.equals(shift(range.arguments().get(1), this::isLength), first - 2))) {
            return Optional.empty();
        }
        UnaryOperator<Expression> toSteps = part -> {
            if (part instanceof Operate e
                    && e.operation() == Operation.INDEX
                    && isList(e.operands().get(0))) {
                Long offset = shift(e.operands().get(1), new Read(each.item())::equals);
                if (offset != null && (offset + first == 0 || offset + first == 1)) {
                    return new Read(offset + first == 0 ? previous : relationship);
                }
            }
            return part;
        };
        return required(each)
                .map(test -> Expressions.rewrite(test, toSteps))
                .filter(test -> isTestable(test, variable -> !variable.equals(each.item()) && known.test(variable)));
    }

    /** Whether a condition on a shortest path needs more than the steps that a breadth-first search can test. */
    public boolean needsWholePath(Expression condition, Predicate<Variable> known) {
        return isReadBy(condition)
                && !isUpperLimit(condition)
                && forEachStep(condition, known).isEmpty();
    }

    /** Whether a search can test the condition on each path that it tries. */
    public boolean isTestableOnPath(Expression condition, Predicate<Variable> known) {
        return !GraphAccess.occursIn(condition)
                && !Safety.isRandom(condition)
                && Expressions.variables(condition).stream()
                        .allMatch(read -> read.equals(list) || read.equals(pattern.path()) || known.test(read));
    }

    /** What {@code all} or {@code none} asks of one element. */
    public static Optional<Expression> requiredOf(Variable element, Quantified each) {
        return required(each).map(test -> Expressions.substitute(test, Map.of(each.item(), new Read(element))));
    }

    /** What each item must meet, where there is such a thing. */
    public static Optional<Expression> required(Quantified each) {
        return switch (each.quantifier()) {
            case ALL -> Optional.of(each.predicate());
            case NONE -> Optional.of(new Operate(Operation.NOT, each.predicate()));
            case ANY, SINGLE -> Optional.empty();
        };
    }

    private boolean isTestable(Expression test, Predicate<Variable> known) {
        return !GraphAccess.occursIn(test)
                && !Safety.isRandom(test)
                && !isReadBy(test)
                && Expressions.variables(test).stream()
                        .allMatch(read -> List.of(previous, relationship, node).contains(read) || known.test(read));
    }

    /** The {@code c} of {@code base + c}, or null if the expression has another form. */
    private static @Nullable Long shift(Expression expression, Predicate<Expression> isBase) {
        if (isBase.test(expression)) {
            return 0L;
        }
        if (expression instanceof Operate e
                && (e.operation() == Operation.ADD || e.operation() == Operation.SUBTRACT)
                && isBase.test(e.operands().get(0))
                && e.operands().get(1) instanceof Literal literal
                && literal.value() instanceof Long amount) {
            return e.operation() == Operation.ADD ? amount : -amount;
        }
        return null;
    }

    private boolean isList(Expression expression) {
        return expression.equals(new Read(list))
                || (pattern.hops().size() == 1 && isOfPath(expression, "relationships"));
    }

    private boolean isLength(Expression expression) {
        return (pattern.hops().size() == 1 && isOfPath(expression, "length"))
                || (expression instanceof Expression.Call call
                        && call.function().equals("size")
                        && isList(call.arguments().get(0)));
    }

    private boolean isOfPath(Expression expression, String function) {
        Variable path = pattern.path();
        return path != null && expression.equals(new Expression.Call(function, new Read(path)));
    }
}
