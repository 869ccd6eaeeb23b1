package org.flinkcypher.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.jspecify.annotations.Nullable;

/** Stops the parser at its first error, and words it. */
final class SyntaxErrors extends BaseErrorListener {
    private static final int LONGEST_QUOTE = 40;
    private static final List<String> KEYWORDS = List.of(
            "MATCH", "OPTIONAL", "WHERE", "WITH", "UNWIND", "RETURN", "ORDER", "SKIP", "LIMIT", "UNION", "CONTAINS");

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer,
            Object offending,
            int line,
            int column,
            String parserMessage,
            @Nullable RecognitionException cause) {
        Parser parser = (Parser) recognizer;
        Token found = (Token) offending;
        QueryException refusal = new UnsupportedSyntax(parser, found).refusal();
        if (refusal != null) {
            throw refusal;
        }
        String message = found.getType() == Token.EOF ? "The query ends too early" : "Unexpected " + quoted(found);
        IntervalSet expected = cause == null ? parser.getExpectedTokens() : cause.getExpectedTokens();
        // After looking ahead, or past the last optional part of a query, the parser has forgotten what else would do.
        boolean lookedAhead = cause instanceof NoViableAltException stuck && stuck.getStartToken() != found;
        if (!lookedAhead && !expected.contains(Token.EOF)) {
            message += ": expected " + describe(expected);
        }
        if (found.getType() == CypherParser.IDENTIFIER) {
            message += Spelling.nearest(found.getText(), KEYWORDS)
                    .map(keyword -> ". Did you mean " + keyword + "?")
                    .orElse("");
        }
        throw new QueryException(ErrorCode.SYNTAX_ERROR, message, Tokens.position(found));
    }

    /** Refuses what the lexer could make no token of. */
    static void checkToken(Token token) {
        if (token.getType() == CypherParser.UNCLOSED_COMMENT) {
            throw new QueryException(
                    ErrorCode.SYNTAX_ERROR, "This comment is never closed with */", Tokens.position(token));
        }
        if (token.getType() != CypherParser.UNKNOWN) {
            return;
        }
        int character = token.getText().codePointAt(0);
        String message = switch (character) {
            case '\'', '"' -> "This string is never closed";
            case '`' -> "This name is never closed with a backtick";
            case '$' -> "A parameter needs a name after its $";
            case '\u2018', '\u2019', '\u201C', '\u201D' -> "Strings take straight quotes (' or \"), not curly ones";
            case 0, '\uFFFD' -> "The query holds a character that is not text. Save it as UTF-8";
            default -> String.format(Locale.ROOT, "Unexpected character U+%04X (%s)", character, nameOf(character));
        };
        throw new QueryException(ErrorCode.SYNTAX_ERROR, message, Tokens.position(token));
    }

    static String quoted(Token token) {
        String text = token.getText().replaceAll("\\p{Cc}", " ");
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return token.getType() == CypherParser.STRING ? "string " + shown : "'" + shown + "'";
    }

    private static String nameOf(int character) {
        String name = Character.getName(character);
        return name == null ? "unassigned" : name.toLowerCase(Locale.ROOT);
    }

    private static String describe(IntervalSet expected) {
        List<String> choices = new ArrayList<>();
        IntervalSet rest = expected;
        if (rest.contains(CypherParser.STRING)) {
            choices.add("an expression");
            rest = rest.subtract(Tokens.firstOf(CypherParser.RULE_expression));
        } else if (rest.contains(CypherParser.IDENTIFIER)) {
            choices.add("a name");
            rest = rest.subtract(Tokens.firstOf(CypherParser.RULE_name));
        } else if (rest.contains(CypherParser.XOR)) {
            choices.add("an operator");
            rest = rest.subtract(operators());
        }
        if (rest.contains(CypherParser.UNWIND)) {
            choices.add("a clause such as MATCH, WITH or RETURN");
            rest = rest.subtract(Tokens.firstOf(CypherParser.RULE_stage));
        }
        rest.toList().forEach(type -> choices.add(describe(type)));
        List<String> distinct = choices.stream().distinct().toList();
        int last = distinct.size() - 1;
        return last == 0 ? distinct.get(0) : String.join(", ", distinct.subList(0, last)) + " or " + distinct.get(last);
    }

    private static String describe(int type) {
        return switch (type) {
            case CypherParser.PATTERN_LPAREN -> "'('";
            case CypherParser.RESULT_BAR -> "'|'";
            case CypherParser.RESULT_COLON -> "':'";
            case CypherParser.TEMPLATE_MIDDLE, CypherParser.TEMPLATE_TAIL -> "'}'";
            case CypherParser.CHRONOLOGY -> "BEFORE, AFTER, SAME";
            case CypherParser.INTEGER -> "a whole number";
            case CypherParser.PARAMETER -> "a parameter";
            case CypherParser.TYPE -> "'::'";
            case CypherParser.DYNAMIC_LABEL -> "'$('";
            case CypherParser.MATCH_MODE -> "a match mode";
            case CypherParser.NORMAL_FORM, CypherParser.NORMALIZED -> "NORMALIZED";
            case CypherParser.ORDER -> "ORDER BY";
            default -> CypherParser.VOCABULARY.getDisplayName(type).replaceFirst("^'([A-Z]+)'$", "$1");
        };
    }

    private static IntervalSet operators() {
        return new IntervalSet(
                        CypherParser.OR,
                        CypherParser.XOR,
                        CypherParser.AND,
                        CypherParser.PLUS,
                        CypherParser.MINUS,
                        CypherParser.CONCATENATE,
                        CypherParser.STAR,
                        CypherParser.SLASH,
                        CypherParser.PERCENT,
                        CypherParser.CARET,
                        CypherParser.COLON)
                .or(Tokens.firstOf(CypherParser.RULE_comparator))
                .or(Tokens.firstOf(CypherParser.RULE_test))
                .or(Tokens.firstOf(CypherParser.RULE_access));
    }
}
