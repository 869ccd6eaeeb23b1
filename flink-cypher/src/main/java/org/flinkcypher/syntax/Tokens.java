package org.flinkcypher.syntax;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.flinkcypher.error.Position;
import org.flinkcypher.syntax.grammar.CypherParser;

/** The places, names and source text of parts of a parse tree. */
public final class Tokens {
    private static final IntervalSet VARIABLES = firstOf(CypherParser.RULE_variable);

    private Tokens() {}

    public static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    public static Position position(ParserRuleContext part) {
        return position(part.getStart());
    }

    /** A variable, label or key, without its backticks. */
    public static String name(ParserRuleContext name) {
        return unquoted(name.getStart().getText());
    }

    public static String parameterName(Token parameter) {
        return unquoted(parameter.getText().substring(1));
    }

    /** The part as it was written, spaces included. */
    public static String source(ParserRuleContext part) {
        Token start = part.getStart();
        return start.getInputStream()
                .getText(Interval.of(start.getStartIndex(), part.getStop().getStopIndex()));
    }

    static boolean isVariable(int tokenType) {
        return VARIABLES.contains(tokenType);
    }

    /** The tokens with which a rule of the grammar can begin. */
    static IntervalSet firstOf(int rule) {
        return CypherParser._ATN.nextTokens(CypherParser._ATN.ruleToStartState[rule]);
    }

    private static String unquoted(String name) {
        return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
    }
}
