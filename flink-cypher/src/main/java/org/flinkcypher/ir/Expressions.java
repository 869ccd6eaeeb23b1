package org.flinkcypher.ir;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression.Call;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;

/** Walks and rebuilds expressions. */
public final class Expressions {
    private Expressions() {}

    /** The direct operands. A subquery has none: its expressions belong to its clauses. */
    public static List<Expression> children(Expression expression) {
        List<Expression> children = new ArrayList<>();
        mapChildren(expression, child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** The same expression over changed operands. */
    public static Expression mapChildren(Expression expression, UnaryOperator<Expression> change) {
        if (expression instanceof Property e) {
            return new Property(change.apply(e.target()), e.key(), e.origin());
        } else if (expression instanceof HasLabels e) {
            return new HasLabels(change.apply(e.target()), e.test());
        } else if (expression instanceof Operate e && !e.operands().isEmpty()) {
            return new Operate(e.operation(), mapAll(e.operands(), change), e.origin());
        } else if (expression instanceof Call e && !e.arguments().isEmpty()) {
            return new Call(e.function(), mapAll(e.arguments(), change), e.origin());
        } else if (expression instanceof Case e) {
            return new Case(mapAll(e.conditions(), change), mapAll(e.results(), change), change.apply(e.otherwise()));
        } else if (expression instanceof Comprehension e) {
            return new Comprehension(
                    e.item(), change.apply(e.list()), change.apply(e.filter()), change.apply(e.result()));
        } else if (expression instanceof Quantified e) {
            return new Quantified(e.quantifier(), e.item(), change.apply(e.list()), change.apply(e.predicate()));
        } else if (expression instanceof Reduce e) {
            return new Reduce(
                    e.accumulator(),
                    change.apply(e.initial()),
                    e.item(),
                    change.apply(e.list()),
                    change.apply(e.step()));
        }
        return expression;
    }

    /** Rebuilds the expression, subqueries included, from its leaves up. A leaf that stays keeps its identity. */
    public static Expression rewrite(Expression expression, UnaryOperator<Expression> change) {
        if (expression instanceof Subquery e) {
            List<Clause> clauses = Clauses.mapExpressions(e.clauses(), inner -> rewrite(inner, change));
            return change.apply(new Subquery(e.kind(), clauses, rewrite(e.result(), change), e.position()));
        }
        return change.apply(mapChildren(expression, child -> rewrite(child, change)));
    }

    /** Replaces variables. One that a pattern matches can only be replaced by another variable. */
    public static Expression substitute(Expression expression, Map<Variable, ? extends Expression> replacements) {
        return rewrite(expression, part -> {
            Expression replacement = part instanceof Read read ? replacements.get(read.variable()) : null;
            return replacement == null ? part : replacement;
        });
    }

    /** Visits the expression and everything in it, subqueries included, parents first. */
    public static void walk(Expression expression, Consumer<Expression> visitor) {
        visitor.accept(expression);
        if (expression instanceof Subquery subquery) {
            Clauses.expressions(subquery.clauses()).forEach(inner -> walk(inner, visitor));
            walk(subquery.result(), visitor);
        }
        children(expression).forEach(child -> walk(child, visitor));
    }

    public static boolean contains(Expression expression, Predicate<Expression> test) {
        boolean[] found = {false};
        walk(expression, part -> found[0] |= test.test(part));
        return found[0];
    }

    /** Every variable that the expression reads or matches, less the items of its own list expressions. */
    public static Set<Variable> variables(Expression expression) {
        Set<Variable> read = new LinkedHashSet<>();
        Set<Variable> local = new LinkedHashSet<>();
        walk(expression, part -> {
            if (part instanceof Read e) {
                read.add(e.variable());
            }
            local.addAll(locals(part));
        });
        read.removeAll(local);
        return read;
    }

    /** The variables that a list expression declares. Other expressions have none. */
    public static List<Variable> locals(Expression expression) {
        if (expression instanceof Comprehension e) {
            return List.of(e.item());
        } else if (expression instanceof Quantified e) {
            return List.of(e.item());
        }
        return expression instanceof Reduce e ? List.of(e.item(), e.accumulator()) : List.of();
    }

    /** The number of its parts, itself included. */
    public static int size(Expression expression) {
        int[] size = {0};
        walk(expression, part -> size[0]++);
        return size[0];
    }

    /** Adds the variable of every read, once for each. */
    public static void addReads(Expression expression, Collection<Variable> reads) {
        walk(expression, part -> {
            if (part instanceof Read read) {
                reads.add(read.variable());
            }
        });
    }

    public static List<Expression> disjuncts(Expression predicate) {
        return predicate instanceof Operate or && or.operation() == Operation.OR
                ? or.operands().stream()
                        .flatMap(operand -> disjuncts(operand).stream())
                        .toList()
                : List.of(predicate);
    }

    public static List<Expression> conjuncts(Expression predicate) {
        if (predicate instanceof Operate and && and.operation() == Operation.AND) {
            return and.operands().stream()
                    .flatMap(operand -> conjuncts(operand).stream())
                    .toList();
        }
        return predicate.equals(Expression.TRUE) ? List.of() : List.of(predicate);
    }

    /** One flat conjunction of the two, in this order. */
    public static Expression both(Expression first, Expression second) {
        return and(conjuncts(and(List.of(first, second))));
    }

    public static Expression and(List<Expression> conjuncts) {
        if (conjuncts.isEmpty()) {
            return Expression.TRUE;
        }
        return conjuncts.size() == 1 ? conjuncts.get(0) : new Operate(Operation.AND, List.copyOf(conjuncts));
    }

    private static List<Expression> mapAll(List<Expression> expressions, UnaryOperator<Expression> change) {
        List<Expression> changed = new ArrayList<>(expressions.size());
        for (Expression expression : expressions) {
            changed.add(change.apply(expression));
        }
        return List.copyOf(changed);
    }

    public static boolean isCount(Expression expression) {
        return expression instanceof Expression.Subquery subquery && subquery.kind() == Expression.SubqueryKind.COUNT;
    }
}
