package org.flinkcypher.semantics;

import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.ColonLabelsContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelFactorContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelIntersectionContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelUnionContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelsContext;
import org.jspecify.annotations.Nullable;

/** Binds label expressions. */
final class Labels {
    private Labels() {}

    static LabelTest of(@Nullable LabelsContext labels) {
        if (labels == null) {
            return LabelTest.NONE;
        } else if (isComputed(labels)) {
            return certain(labels);
        }
        return labels.colonLabels() != null ? of(labels.colonLabels()) : of(labels.labelUnion());
    }

    static LabelTest of(ColonLabelsContext labels) {
        List<LabelTest> all = labels.labelUnion().stream().map(Labels::of).toList();
        if (all.size() > 1 && !all.stream().allMatch(LabelTest.Name.class::isInstance)) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    labels,
                    "Labels joined by : cannot be mixed with |, &, ! or %. Join them with &");
        }
        return LabelTest.allOf(all);
    }

    static LabelTest of(LabelUnionContext union) {
        List<LabelTest> any = union.labelIntersection().stream().map(Labels::of).toList();
        return LabelTest.anyOf(any);
    }

    private static LabelTest of(LabelIntersectionContext intersection) {
        List<LabelTest> all =
                intersection.labelFactor().stream().map(Labels::of).toList();
        return LabelTest.allOf(all);
    }

    /** Whether a label expression has a part such as {@code $(name)}. */
    static boolean isComputed(ParserRuleContext labels) {
        return (labels instanceof LabelFactorContext factor && factor.DYNAMIC_LABEL() != null)
                || labels.getRuleContexts(ParserRuleContext.class).stream().anyMatch(Labels::isComputed);
    }

    /** What such an expression requires whatever its computed parts are. */
    private static LabelTest certain(ParserRuleContext labels) {
        if (labels instanceof LabelFactorContext factor) {
            return isComputed(factor) ? LabelTest.NONE : of(factor);
        }
        List<LabelTest> all = labels instanceof LabelUnionContext union
                        && union.labelIntersection().size() > 1
                ? List.of()
                : labels.getRuleContexts(ParserRuleContext.class).stream()
                        .map(Labels::certain)
                        .toList();
        return LabelTest.allOf(all);
    }

    static LabelTest of(LabelFactorContext factor) {
        LabelTest test;
        if (factor.name() != null) {
            test = new LabelTest.Name(Tokens.name(factor.name()));
        } else {
            test = factor.labelUnion() != null ? of(factor.labelUnion()) : new LabelTest.Wildcard();
        }
        return factor.BANG().size() % 2 == 0 ? test : new LabelTest.Not(test);
    }
}
