package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Type.Kind;
import org.flinkcypher.syntax.Literals;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.TypeToken;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.flinkcypher.syntax.grammar.CypherParser.AccessContext;
import org.flinkcypher.syntax.grammar.CypherParser.ComparatorContext;
import org.flinkcypher.syntax.grammar.CypherParser.ComparisonContext;
import org.flinkcypher.syntax.grammar.CypherParser.ConjunctionContext;
import org.flinkcypher.syntax.grammar.CypherParser.ExclusiveOrContext;
import org.flinkcypher.syntax.grammar.CypherParser.ExpressionContext;
import org.flinkcypher.syntax.grammar.CypherParser.LiteralContext;
import org.flinkcypher.syntax.grammar.CypherParser.NegationContext;
import org.flinkcypher.syntax.grammar.CypherParser.PowerContext;
import org.flinkcypher.syntax.grammar.CypherParser.ProductContext;
import org.flinkcypher.syntax.grammar.CypherParser.SignedContext;
import org.flinkcypher.syntax.grammar.CypherParser.SumContext;
import org.flinkcypher.syntax.grammar.CypherParser.TestContext;
import org.flinkcypher.syntax.grammar.CypherParser.TestedContext;
import org.flinkcypher.syntax.grammar.CypherParser.TextOrNullTestContext;
import org.flinkcypher.syntax.grammar.CypherParser.WhereContext;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions in one scope: the operators here, and what they stand between in {@link AtomBinder}.
 *
 * @param aggregations where aggregates go; null where none may stand
 */
record ExpressionBinder(
        SymbolTable symbols, Scope scope, @Nullable Aggregations aggregations) {

    ExpressionBinder(SymbolTable symbols, Scope scope) {
        this(symbols, scope, null);
    }

    Expression bind(ExpressionContext expression) {
        return symbols.below(1, expression, () -> logical(Operation.OR, expression.exclusiveOr(), this::exclusiveOr));
    }

    List<Expression> bindAll(List<ExpressionContext> expressions) {
        return expressions.stream().map(this::bind).toList();
    }

    Expression where(@Nullable WhereContext where) {
        return where == null ? Expression.TRUE : condition(where.expression(), "WHERE");
    }

    Expression condition(ExpressionContext condition, String user) {
        return asCondition(bind(condition), user, condition);
    }

    private Expression asCondition(Expression condition, String user, ParserRuleContext place) {
        TypeChecks.require(condition, user, place, Kind.BOOLEAN);
        symbols.usedAsCondition(condition);
        return condition;
    }

    private Expression exclusiveOr(ExclusiveOrContext xor) {
        return logical(Operation.XOR, xor.conjunction(), this::conjunction);
    }

    private Expression conjunction(ConjunctionContext and) {
        return logical(Operation.AND, and.negation(), this::negation);
    }

    private <T extends ParserRuleContext> Expression logical(
            Operation operation, List<T> operands, Function<T, Expression> binding) {
        if (operands.size() == 1) {
            return binding.apply(operands.get(0));
        }
        return symbols.below(1, operands.get(0), () -> {
            List<Expression> bound = new ArrayList<>();
            for (T operand : operands) {
                bound.add(asCondition(binding.apply(operand), operation.symbol(), operand));
            }
            return new Operate(operation, List.copyOf(bound));
        });
    }

    private Expression negation(NegationContext negation) {
        int count = negation.NOT().size();
        Expression result = symbols.below(count, negation, () -> comparison(negation.comparison()));
        for (int i = 0; i < count; i++) {
            result = new Operate(Operation.NOT, asCondition(result, "NOT", negation.comparison()));
        }
        return result;
    }

    private Expression comparison(ComparisonContext comparison) {
        List<TestedContext> operands = comparison.tested();
        if (operands.size() == 1) {
            return tested(operands.get(0));
        }
        return symbols.below(operands.size() - 1, comparison, () -> chain(comparison, 0, tested(operands.get(0))));
    }

    /** {@code a < b < c} is {@code a < b AND b < c}. */
    private Expression chain(ComparisonContext comparison, int index, Expression left) {
        ComparatorContext comparator = comparison.comparator(index);
        Expression right = tested(comparison.tested(index + 1));
        if (comparison.comparator(index + 1) == null) {
            return compare(left, comparator, right);
        }
        return SharedValue.in(right, symbols, comparator, shared -> {
            List<Expression> links = new ArrayList<>(List.of(compare(left, comparator, shared)));
            links.addAll(Expressions.conjuncts(chain(comparison, index + 1, shared)));
            return Expressions.and(links);
        });
    }

    Expression compare(Expression left, ComparatorContext comparator, Expression right) {
        return symbols.placed(new Operate(operation(comparator.getStart()), left, right), comparator);
    }

    private Expression tested(TestedContext tested) {
        List<TestContext> tests = tested.test();
        return symbols.below(tests.size(), tested, () -> {
            Expression result = sum(tested.sum());
            for (TestContext test : tests) {
                result = test(result, test);
            }
            return result;
        });
    }

    private Expression test(Expression left, TestContext test) {
        if (test.textOrNullTest() != null) {
            return test(left, test.textOrNullTest());
        }
        if (test.labelUnion() != null) {
            Expression holds = hasLabels(left, test.labelUnion(), () -> Labels.of(test.labelUnion()), test);
            return test.NOT() == null ? holds : new Operate(Operation.NOT, holds);
        }
        Expression right = sum(test.sum());
        if (test.IN() != null) {
            TypeChecks.require(right, "IN", test.sum(), Kind.LIST);
        }
        return symbols.placed(new Operate(operation(test.getStart()), left, right), test);
    }

    Expression test(Expression left, TextOrNullTestContext test) {
        if (test.NULL() != null) {
            return new Operate(test.NOT() == null ? Operation.IS_NULL : Operation.IS_NOT_NULL, left);
        }
        if (test.CHRONOLOGY() != null) {
            String word = test.CHRONOLOGY().getText().toLowerCase(Locale.ROOT);
            Expression holds = new Expression.Call(
                    word.matches("before|after") ? "is" + word : "issame" + word, left, sum(test.sum()));
            return test.NOT() == null ? holds : new Operate(Operation.NOT, holds);
        }
        if (test.sum() != null) {
            return symbols.placed(new Operate(operation(test.getStart()), left, sum(test.sum())), test);
        }
        Expression holds = test.TYPE() != null
                ? new Operate(
                        Operation.HAS_TYPE,
                        left,
                        new Literal(((TypeToken) test.TYPE().getSymbol()).alternatives()))
                : new Expression.Call(
                        "isnormalized",
                        left,
                        new Literal(
                                test.NORMAL_FORM() == null
                                        ? "NFC"
                                        : test.NORMAL_FORM().getText().toUpperCase(Locale.ROOT)));
        return test.NOT() == null ? holds : new Operate(Operation.NOT, holds);
    }

    private Expression hasLabels(
            Expression target, ParserRuleContext written, Supplier<LabelTest> labels, ParserRuleContext place) {
        TypeChecks.require(target, "A label test", place, Kind.NODE, Kind.RELATIONSHIP);
        return Labels.isComputed(written)
                ? SharedValue.in(target, symbols, place, shared -> new ComputedLabels(this, shared).test(written))
                : symbols.placed(new Expression.HasLabels(target, labels.get()), place);
    }

    private Expression sum(SumContext sum) {
        return arithmetic(sum.product(), sum.operators, this::product);
    }

    private Expression product(ProductContext product) {
        return arithmetic(product.power(), product.operators, this::power);
    }

    private Expression power(PowerContext power) {
        return arithmetic(power.signed(), power.operators, this::signed);
    }

    private <T extends ParserRuleContext> Expression arithmetic(
            List<T> operands, List<Token> operators, Function<T, Expression> binding) {
        if (operators.isEmpty()) {
            return binding.apply(operands.get(0));
        }
        return symbols.below(operators.size(), operands.get(0), () -> {
            Expression result = binding.apply(operands.get(0));
            for (int i = 0; i < operators.size(); i++) {
                Token operator = operators.get(i);
                Expression right = binding.apply(operands.get(i + 1));
                checkOperand(result, operator, operands.get(0));
                checkOperand(right, operator, operands.get(i + 1));
                result = new Origin(Tokens.position(operator)).give(new Operate(operation(operator), result, right));
            }
            return result;
        });
    }

    private static void checkOperand(Expression operand, Token operator, ParserRuleContext place) {
        String user = "The operator " + operator.getText();
        switch (operator.getType()) {
            case CypherParser.PLUS -> {}
            case CypherParser.CONCATENATE -> TypeChecks.require(operand, user, place, Kind.STRING, Kind.LIST);
            case CypherParser.PERCENT, CypherParser.CARET -> TypeChecks.require(operand, user, place, Kind.NUMBER);
            default -> TypeChecks.require(operand, user, place, Kind.NUMBER, Kind.TEMPORAL);
        }
    }

    private Expression signed(SignedContext signed) {
        List<Token> signs = signed.signs;
        List<AccessContext> accesses = signed.access();
        return symbols.below(signs.size() + accesses.size(), signed, () -> {
            boolean negativeNumber = !signs.isEmpty()
                    && signs.get(signs.size() - 1).getType() == CypherParser.MINUS
                    && signed.atom() instanceof LiteralContext literal
                    && (literal.INTEGER() != null || literal.FLOAT() != null);
            Expression result =
                    negativeNumber ? negated(signed.atom().getStart()) : new AtomBinder(this).bind(signed.atom());
            for (AccessContext access : accesses) {
                result = access(result, access, signed);
            }
            if (signed.colonLabels() != null) {
                result = hasLabels(result, signed.colonLabels(), () -> Labels.of(signed.colonLabels()), signed);
            }
            for (int i = signs.size() - (negativeNumber ? 2 : 1); i >= 0; i--) {
                TypeChecks.require(result, "A sign", signed, Kind.NUMBER, Kind.TEMPORAL);
                if (signs.get(i).getType() == CypherParser.MINUS) {
                    result = new Origin(Tokens.position(signs.get(i))).give(new Operate(Operation.NEGATE, result));
                }
            }
            return result;
        });
    }

    private static Expression negated(Token number) {
        if (number.getType() == CypherParser.FLOAT) {
            return new Literal(-Literals.floating(number));
        }
        return new Literal(Literals.integer(number, true));
    }

    private Expression access(Expression target, AccessContext access, ParserRuleContext place) {
        if (access.name() != null) {
            return property(target, Tokens.name(access.name()), place);
        }
        if (access.DOTS() != null) {
            TypeChecks.require(target, "A slice", access, Kind.LIST);
            return symbols.placed(
                    new Operate(Operation.SLICE, target, end(access.from, 0), end(access.to, Long.MAX_VALUE)), access);
        }
        Expression index = bind(access.from);
        TypeChecks.require(
                target, "An index", access, Kind.LIST, Kind.MAP, Kind.NODE, Kind.RELATIONSHIP, Kind.TEMPORAL);
        if (Types.of(target).isEntity() && index instanceof Literal literal && literal.value() instanceof String key) {
            return property(target, key, place);
        }
        return symbols.placed(new Operate(Operation.INDEX, target, index), access);
    }

    Expression property(Expression target, String key, ParserRuleContext place) {
        TypeChecks.require(
                target, "Reading " + Faults.quoted(key), place, Kind.NODE, Kind.RELATIONSHIP, Kind.MAP, Kind.TEMPORAL);
        return symbols.placed(new Expression.Property(target, key), place);
    }

    private Expression end(@Nullable ExpressionContext end, long open) {
        return end == null ? new Literal(open) : bind(end);
    }

    private static Operation operation(Token operator) {
        return switch (operator.getType()) {
            case CypherParser.EQUAL -> Operation.EQUAL;
            case CypherParser.NOT_EQUAL, CypherParser.BANG_EQUAL -> Operation.NOT_EQUAL;
            case CypherParser.LT -> Operation.LESS;
            case CypherParser.LE -> Operation.LESS_OR_EQUAL;
            case CypherParser.GT -> Operation.GREATER;
            case CypherParser.GE -> Operation.GREATER_OR_EQUAL;
            case CypherParser.IN -> Operation.IN;
            case CypherParser.STARTS -> Operation.STARTS_WITH;
            case CypherParser.ENDS -> Operation.ENDS_WITH;
            case CypherParser.CONTAINS -> Operation.CONTAINS;
            case CypherParser.MATCHES -> Operation.MATCHES;
            case CypherParser.PLUS, CypherParser.CONCATENATE -> Operation.ADD;
            case CypherParser.MINUS -> Operation.SUBTRACT;
            case CypherParser.STAR -> Operation.MULTIPLY;
            case CypherParser.SLASH -> Operation.DIVIDE;
            case CypherParser.PERCENT -> Operation.MODULO;
            case CypherParser.CARET -> Operation.POWER;
            default -> throw new IllegalArgumentException("Not an operator: " + operator.getText());
        };
    }
}
