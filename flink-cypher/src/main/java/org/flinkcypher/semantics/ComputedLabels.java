package org.flinkcypher.semantics;

import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.grammar.CypherParser.LabelFactorContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelUnionContext;

/** Binds a label expression with parts such as {@code $(name)} and {@code $any(names)} as a condition on a node or relationship. */
record ComputedLabels(ExpressionBinder expressions, Expression target) {
    Expression test(ParserRuleContext labels) {
        if (labels instanceof LabelFactorContext factor) {
            return factor(factor);
        }
        List<Expression> parts = labels.getRuleContexts(ParserRuleContext.class).stream()
                .map(this::test)
                .toList();
        return parts.size() == 1
                ? parts.get(0)
                : new Operate(labels instanceof LabelUnionContext ? Operation.OR : Operation.AND, parts);
    }

    private Expression factor(LabelFactorContext factor) {
        if (!Labels.isComputed(factor)) {
            return new HasLabels(target, Labels.of(factor));
        }
        Expression test = factor.labelUnion() != null ? test(factor.labelUnion()) : computed(factor);
        return factor.BANG().size() % 2 == 0 ? test : new Operate(Operation.NOT, test);
    }

    private Expression computed(LabelFactorContext factor) {
        Expression names = expressions.bind(factor.expression());
        TypeChecks.require(names, "A computed label", factor.expression(), Type.Kind.STRING, Type.Kind.LIST);
        Variable name = expressions.symbols().variable("", Type.STRING, factor);
        Quantifier quantifier =
                factor.DYNAMIC_LABEL().getText().equalsIgnoreCase("$any") ? Quantifier.ANY : Quantifier.ALL;
        return new Quantified(
                quantifier,
                name,
                expressions.symbols().placed(new Operate(Operation.LABEL_NAMES, names), factor),
                new Operate(Operation.IN, new Read(name), labelsOfTarget()));
    }

    private Expression labelsOfTarget() {
        Expression labels = new Expression.Call("labels", target);
        Expression type = new Operate(Operation.LIST, new Expression.Call("type", target));
        Expression isRelationship = new Operate(Operation.HAS_TYPE, target, new Literal(List.of("RELATIONSHIP")));
        return Types.of(target).equals(Type.NODE)
                ? labels
                : Types.of(target).equals(Type.RELATIONSHIP)
                        ? type
                        : new Case(List.of(isRelationship), List.of(type), labels);
    }
}
