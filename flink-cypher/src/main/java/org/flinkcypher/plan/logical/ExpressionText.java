package org.flinkcypher.plan.logical;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Variable;

/** Writes expressions for {@code explain}, much as Cypher would. */
public final class ExpressionText {
    private static final int LONGEST_LITERAL = 60;

    private ExpressionText() {}

    public static String of(Variable variable) {
        return variable.name().isEmpty() ? "_" + variable.id() : variable.name();
    }

    public static String names(Collection<Variable> variables) {
        return variables.stream().map(ExpressionText::of).collect(Collectors.joining(", "));
    }

    public static String of(Expression expression) {
        if (expression instanceof Expression.Read e) {
            return of(e.variable());
        } else if (expression instanceof Expression.Literal e) {
            String text = e.value() instanceof String string ? "'" + string + "'" : String.valueOf(e.value());
            return text.length() > LONGEST_LITERAL ? text.substring(0, LONGEST_LITERAL) + "..." : text;
        } else if (expression instanceof Expression.Parameter e) {
            return "$" + e.name();
        } else if (expression instanceof Expression.Property e) {
            return operand(e.target()) + "." + e.key();
        } else if (expression instanceof Expression.HasLabels e) {
            return operand(e.target()) + of(e.test());
        } else if (expression instanceof Expression.Operate e) {
            return of(e);
        } else if (expression instanceof Expression.Call e) {
            return e.function() + "(" + list(e.arguments()) + ")";
        } else if (expression instanceof Expression.Case e) {
            StringBuilder text = new StringBuilder("CASE");
            for (int i = 0; i < e.conditions().size(); i++) {
                text.append(" WHEN ").append(of(e.conditions().get(i)));
                text.append(" THEN ").append(of(e.results().get(i)));
            }
            return text + " ELSE " + of(e.otherwise()) + " END";
        } else if (expression instanceof Expression.Comprehension e) {
            return "[%s IN %s WHERE %s | %s]".formatted(of(e.item()), of(e.list()), of(e.filter()), of(e.result()));
        } else if (expression instanceof Expression.Quantified e) {
            String quantifier = e.quantifier().name().toLowerCase(Locale.ROOT);
            return "%s(%s IN %s WHERE %s)".formatted(quantifier, of(e.item()), of(e.list()), of(e.predicate()));
        } else if (expression instanceof Expression.Reduce e) {
            return "reduce(%s = %s, %s IN %s | %s)"
                    .formatted(of(e.accumulator()), of(e.initial()), of(e.item()), of(e.list()), of(e.step()));
        }
        throw new IllegalArgumentException("A plan cannot hold " + expression);
    }

    /** A label expression with its colon, or nothing where it holds for everything. */
    public static String of(LabelTest test) {
        String text = labels(test);
        return text.isEmpty() ? "" : ":" + text;
    }

    private static String labels(LabelTest test) {
        if (test instanceof LabelTest.Name name) {
            return name.name();
        } else if (test instanceof LabelTest.Not not) {
            return "!(" + labels(not.operand()) + ")";
        } else if (test instanceof LabelTest.All all) {
            return labels(all.operands(), "&");
        }
        return test instanceof LabelTest.Any any ? labels(any.operands(), "|") : "%";
    }

    private static String labels(List<LabelTest> tests, String operator) {
        List<String> texts = tests.stream()
                .map(ExpressionText::labels)
                .filter(text -> !text.isEmpty())
                .toList();
        return texts.stream()
                .map(text -> texts.size() > 1 && (text.contains("|") || text.contains("&")) ? "(" + text + ")" : text)
                .collect(Collectors.joining(operator));
    }

    private static String of(Expression.Operate e) {
        List<Expression> operands = e.operands();
        String symbol = e.operation().symbol();
        return switch (e.operation()) {
            case NOT, NEGATE -> symbol + " " + operand(operands.get(0));
            case IS_NULL, IS_NOT_NULL -> operand(operands.get(0)) + " " + symbol;
            case LIST -> "[" + list(operands) + "]";
            case INDEX -> operand(operands.get(0)) + "[" + of(operands.get(1)) + "]";
            default ->
                isInfix(e)
                        ? operands.stream().map(ExpressionText::operand).collect(Collectors.joining(" " + symbol + " "))
                        : symbol + "(" + list(operands) + ")";
        };
    }

    /** Operators with no Cypher spelling have a name in lower camel case. */
    private static boolean isInfix(Expression.Operate e) {
        return !Character.isLowerCase(e.operation().symbol().charAt(0));
    }

    private static String operand(Expression expression) {
        return expression instanceof Expression.Operate e && isInfix(e) ? "(" + of(e) + ")" : of(expression);
    }

    private static String list(List<Expression> expressions) {
        return expressions.stream().map(ExpressionText::of).collect(Collectors.joining(", "));
    }
}
