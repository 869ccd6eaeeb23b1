package org.flinkcypher.semantics;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Folds;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Type.Kind;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Literals;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.flinkcypher.syntax.grammar.CypherParser.AllReductionContext;
import org.flinkcypher.syntax.grammar.CypherParser.AtomContext;
import org.flinkcypher.syntax.grammar.CypherParser.CallContext;
import org.flinkcypher.syntax.grammar.CypherParser.CandidateContext;
import org.flinkcypher.syntax.grammar.CypherParser.ConditionalContext;
import org.flinkcypher.syntax.grammar.CypherParser.ExpressionContext;
import org.flinkcypher.syntax.grammar.CypherParser.IterationContext;
import org.flinkcypher.syntax.grammar.CypherParser.ListComprehensionContext;
import org.flinkcypher.syntax.grammar.CypherParser.ListContext;
import org.flinkcypher.syntax.grammar.CypherParser.LiteralContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapComprehensionContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapEntryContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapLiteralContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapProjectionContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapSelectorContext;
import org.flinkcypher.syntax.grammar.CypherParser.ParameterContext;
import org.flinkcypher.syntax.grammar.CypherParser.ParenthesizedContext;
import org.flinkcypher.syntax.grammar.CypherParser.QuantifiedContext;
import org.flinkcypher.syntax.grammar.CypherParser.ReadContext;
import org.flinkcypher.syntax.grammar.CypherParser.ReductionContext;
import org.flinkcypher.syntax.grammar.CypherParser.SearchedWhenContext;
import org.flinkcypher.syntax.grammar.CypherParser.SimpleWhenContext;
import org.flinkcypher.syntax.grammar.CypherParser.TemplateContext;
import org.flinkcypher.syntax.grammar.CypherParser.TrimmingContext;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;

/** Binds the expressions that are no operator. */
final class AtomBinder {
    /** These are numbers only where no variable has the name. */
    private static final Map<String, Double> NAMED_FLOATS =
            Map.of("nan", Double.NaN, "inf", Double.POSITIVE_INFINITY, "infinity", Double.POSITIVE_INFINITY);

    /** How many operators {@link Folds#allReduce} puts above what is written. */
    private static final int ALL_REDUCE_DEPTH = 8;

    private final ExpressionBinder expressions;
    private final SymbolTable symbols;
    private final Scope scope;

    AtomBinder(ExpressionBinder expressions) {
        this.expressions = expressions;
        this.symbols = expressions.symbols();
        this.scope = expressions.scope();
    }

    Expression bind(AtomContext atom) {
        if (atom instanceof LiteralContext literal) {
            return literal(literal);
        } else if (atom instanceof ReadContext read) {
            return read(read);
        } else if (atom instanceof ParameterContext) {
            return symbols.parameter(Tokens.parameterName(atom.getStart()), atom);
        } else if (atom instanceof ParenthesizedContext inner) {
            return expressions.bind(inner.expression());
        } else if (atom instanceof CallContext call) {
            return new CallBinder(expressions, call).bind();
        } else if (atom instanceof ListContext list) {
            return new Operate(Operation.LIST, expressions.bindAll(list.expression()));
        } else if (atom instanceof MapLiteralContext map) {
            List<Expression> operands = new ArrayList<>();
            map.map().mapEntry().forEach(entry -> addEntry(entry, operands));
            return new Operate(Operation.MAP, List.copyOf(operands));
        } else if (atom instanceof MapProjectionContext projection) {
            return mapProjection(projection);
        } else if (atom instanceof ConditionalContext conditional) {
            return conditional.subject == null ? searchedCase(conditional) : simpleCase(conditional);
        } else if (atom instanceof ListComprehensionContext comprehension) {
            return comprehension(comprehension);
        } else if (atom instanceof MapComprehensionContext comprehension) {
            return new MapComprehensionBinder(symbols, scope, comprehension)
                    .bind(expressions.bind(comprehension.iteration().expression()));
        } else if (atom instanceof TemplateContext template) {
            return symbols.below(template.getChildCount(), template, () -> template(template));
        } else if (atom instanceof QuantifiedContext quantified) {
            return quantified(quantified);
        } else if (atom instanceof ReductionContext reduction) {
            return fold(reduction.variable(), reduction.initial, reduction.iteration(), reduction.step);
        } else if (atom instanceof AllReductionContext reduction) {
            return allReduction(reduction);
        } else if (atom instanceof TrimmingContext trimming) {
            return trimming(trimming);
        }
        return new SubqueryBinder(symbols, scope).bind(atom);
    }

    private static Expression literal(LiteralContext literal) {
        return switch (literal.value.getType()) {
            case CypherParser.INTEGER -> new Literal(Literals.integer(literal.value, false));
            case CypherParser.FLOAT -> new Literal(Literals.floating(literal.value));
            case CypherParser.STRING -> new Literal(Literals.string(literal.value));
            case CypherParser.TRUE -> Expression.TRUE;
            case CypherParser.FALSE -> Expression.FALSE;
            default -> Expression.NULL;
        };
    }

    /** Its pieces of text, with what {@code toString()} gives for each hole between them. */
    private Expression template(TemplateContext template) {
        Expression text = new Literal(Literals.string(template.getStart()));
        for (int i = 0; i < template.expression().size(); i++) {
            ExpressionContext hole = template.expression(i);
            Expression value = expressions.bind(hole);
            TypeChecks.require(
                    value, "A value in a string", hole, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.TEMPORAL);
            Token after = i < template.TEMPLATE_MIDDLE().size()
                    ? template.TEMPLATE_MIDDLE(i).getSymbol()
                    : template.getStop();
            text = new Operate(
                    Operation.ADD,
                    new Operate(Operation.ADD, text, symbols.placed(new Expression.Call("tostring", value), hole)),
                    new Literal(Literals.string(after)));
        }
        return text;
    }

    private Expression read(ReadContext read) {
        Double number = NAMED_FLOATS.get(read.getText().toLowerCase(Locale.ROOT));
        if (number != null && scope.find(read.getText()) == null) {
            return new Literal(number);
        }
        return new Read(scope.resolve(read.variable()));
    }

    private void addEntry(MapEntryContext entry, List<Expression> operands) {
        operands.add(new Literal(Tokens.name(entry.name())));
        operands.add(expressions.bind(entry.expression()));
    }

    private Expression mapProjection(MapProjectionContext projection) {
        Expression target = new Read(scope.resolve(projection.variable()));
        TypeChecks.require(target, "A map projection", projection, Kind.NODE, Kind.RELATIONSHIP, Kind.MAP);
        List<Expression> operands = new ArrayList<>();
        boolean takesAll = false;
        for (MapSelectorContext selector : projection.mapSelector()) {
            if (selector.STAR() != null) {
                takesAll = true;
            } else if (selector.mapEntry() != null) {
                addEntry(selector.mapEntry(), operands);
            } else if (selector.variable() != null) {
                operands.add(new Literal(Tokens.name(selector.variable())));
                operands.add(new Read(scope.resolve(selector.variable())));
            } else {
                String key = Tokens.name(selector.name());
                operands.add(new Literal(key));
                operands.add(expressions.property(target, key, selector));
            }
        }
        Expression entries = new Operate(Operation.MAP, List.copyOf(operands));
        if (takesAll) {
            return new Operate(Operation.MERGE_MAPS, target, entries);
        }
        return new Expression.Case(
                List.of(new Operate(Operation.IS_NOT_NULL, target)), List.of(entries), Expression.NULL);
    }

    private Expression searchedCase(ConditionalContext conditional) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        for (SearchedWhenContext when : conditional.searchedWhen()) {
            conditions.add(expressions.condition(when.condition, "WHEN"));
            results.add(expressions.bind(when.result));
        }
        return choice(conditions, results, conditional);
    }

    private Expression simpleCase(ConditionalContext conditional) {
        Expression value = expressions.bind(conditional.subject);
        symbols.usedAsCondition(value);
        return SharedValue.in(value, symbols, conditional, subject -> {
            List<Expression> conditions = new ArrayList<>();
            List<Expression> results = new ArrayList<>();
            for (SimpleWhenContext when : conditional.simpleWhen()) {
                List<Expression> tests = when.candidate().stream()
                        .map(candidate -> symbols.below(2, candidate, () -> test(subject, candidate)))
                        .toList();
                conditions.add(tests.size() == 1 ? tests.get(0) : new Operate(Operation.OR, tests));
                results.add(expressions.bind(when.expression()));
            }
            return choice(conditions, results, conditional);
        });
    }

    private Expression test(Expression subject, CandidateContext candidate) {
        if (candidate.textOrNullTest() != null) {
            return expressions.test(subject, candidate.textOrNullTest());
        }
        Expression value = expressions.bind(candidate.expression());
        return candidate.comparator() != null
                ? expressions.compare(subject, candidate.comparator(), value)
                : symbols.placed(new Operate(Operation.EQUAL, subject, value), candidate);
    }

    private Expression choice(List<Expression> conditions, List<Expression> results, ConditionalContext conditional) {
        Expression otherwise =
                conditional.otherwise == null ? Expression.NULL : expressions.bind(conditional.otherwise);
        return new Expression.Case(List.copyOf(conditions), List.copyOf(results), otherwise);
    }

    private Expression comprehension(ListComprehensionContext comprehension) {
        Expression list = list(comprehension.iteration());
        Variable item = item(comprehension.iteration(), list);
        ExpressionBinder body = new ExpressionBinder(symbols, scope.with(item));
        return new Expression.Comprehension(
                item,
                list,
                body.where(comprehension.where()),
                comprehension.expression() == null ? new Read(item) : body.bind(comprehension.expression()));
    }

    private Expression quantified(QuantifiedContext quantified) {
        Expression list = list(quantified.iteration());
        Variable item = item(quantified.iteration(), list);
        return new Expression.Quantified(
                Expression.Quantifier.valueOf(quantified.kind.getText().toUpperCase(Locale.ROOT)),
                item,
                list,
                new ExpressionBinder(symbols, scope.with(item)).where(quantified.where()));
    }

    private Expression.Reduce fold(
            VariableContext name, ExpressionContext first, IterationContext iteration, ExpressionContext next) {
        Expression initial = expressions.bind(first);
        Expression list = list(iteration);
        Variable accumulator = symbols.variable(Tokens.name(name), Type.ANY, name);
        Variable item = item(iteration, list);
        if (item.name().equals(accumulator.name())) {
            throw Faults.at(
                    ErrorCode.DUPLICATE_NAME, iteration, "reduce() needs different names for its result and its item");
        }
        Expression step = new ExpressionBinder(symbols, scope.with(accumulator).with(item)).bind(next);
        return new Expression.Reduce(accumulator, initial, item, list, step);
    }

    private Expression allReduction(AllReductionContext reduction) {
        return symbols.below(ALL_REDUCE_DEPTH, reduction, () -> {
            Expression.Reduce fold =
                    fold(reduction.variable(), reduction.initial, reduction.iteration(), reduction.step);
            Variable next = symbols.variable(fold.accumulator().name(), Type.ANY, reduction);
            Expression test = new ExpressionBinder(symbols, scope.with(next).with(fold.item()))
                    .condition(reduction.condition, "allReduce()");
            return Folds.allReduce(fold, test, symbols.variable("", Type.ANY, reduction), next);
        });
    }

    private Expression trimming(TrimmingContext trimming) {
        List<Expression> arguments = new ArrayList<>();
        for (ExpressionContext written : Lists.reverse(trimming.expression())) {
            arguments.add(expressions.bind(written));
            TypeChecks.require(arguments.get(arguments.size() - 1), "trim()", written, Kind.STRING);
        }
        String side = trimming.TRIM_SIDE() == null
                ? "BOTH"
                : trimming.TRIM_SIDE().getText().toUpperCase(Locale.ROOT);
        return symbols.placed(
                new Expression.Call(
                        side.equals("BOTH") ? "btrim" : side.equals("LEADING") ? "ltrim" : "rtrim",
                        List.copyOf(arguments)),
                trimming);
    }

    private Expression list(IterationContext iteration) {
        Expression list = expressions.bind(iteration.expression());
        TypeChecks.require(list, "IN", iteration.expression(), Kind.LIST);
        return list;
    }

    private Variable item(IterationContext iteration, Expression list) {
        return symbols.variable(Tokens.name(iteration.variable()), Types.item(Types.of(list)), iteration);
    }
}
