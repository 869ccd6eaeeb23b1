package org.flinkcypher.syntax;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.flinkcypher.error.Position;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.jspecify.annotations.Nullable;

/** The places, names and source text of parts of a parse tree. */
public final class Tokens {
    private static final IntervalSet VARIABLES = firstOf(CypherParser.RULE_variable);

    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");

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

    /** The texts of its tokens, which are the same however the part is spaced. */
    public static List<String> words(ParseTree part) {
        List<String> words = new ArrayList<>();
        Traverser.<ParseTree>forTree(Tokens::children).depthFirstPreOrder(part).forEach(node -> {
            if (node instanceof TerminalNode) {
                words.add(node.getText());
            }
        });
        return words;
    }

    /** The one atom that an expression is, parentheses aside, or null if it has an operator. */
    public static CypherParser.@Nullable AtomContext loneAtom(CypherParser.ExpressionContext expression) {
        ParseTree part = expression;
        while (!(part instanceof CypherParser.AtomContext) && part.getChildCount() == 1) {
            part = part.getChild(0);
        }
        if (part instanceof CypherParser.ParenthesizedContext inner) {
            return loneAtom(inner.expression());
        }
        return part instanceof CypherParser.AtomContext atom ? atom : null;
    }

    private static List<ParseTree> children(ParseTree part) {
        return IntStream.range(0, part.getChildCount()).mapToObj(part::getChild).toList();
    }

    static boolean isVariable(int tokenType) {
        return VARIABLES.contains(tokenType);
    }

    /** The tokens with which a rule of the grammar can begin. */
    static IntervalSet firstOf(int rule) {
        return CypherParser._ATN.nextTokens(CypherParser._ATN.ruleToStartState[rule]);
    }

    private static String unquoted(String name) {
        if (!name.startsWith("`")) {
            return name;
        }
        return UNICODE_ESCAPE
                .matcher(name.substring(1, name.length() - 1).replace("``", "`"))
                .replaceAll(escape ->
                        Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }
}
