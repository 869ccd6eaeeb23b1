package org.flinkcypher.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.syntax.grammar.CypherLexer;
import org.flinkcypher.syntax.grammar.CypherParser;

/** Parses one query. */
public final class QueryParser {
    public static final int MAX_LENGTH = 100_000;

    /** How many expressions, label expressions and subqueries may stand inside one another. */
    public static final int MAX_NESTING = 100;

    private QueryParser() {}

    public static CypherParser.QueryContext parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new QueryException(
                    ErrorCode.QUERY_TOO_LARGE,
                    String.format(
                            Locale.ROOT,
                            "The query has %,d characters, and the limit is %,d. Pass long lists as parameters",
                            text.length(),
                            MAX_LENGTH),
                    null);
        }
        TokenList tokens = tokens(text);
        tokens.remove(0, prefixLength(tokens));
        ContextualTokens.assign(tokens);
        tokens.tokens().forEach(SyntaxErrors::checkToken);
        BracketRoles.assign(tokens);
        CommonTokenStream stream = new CommonTokenStream(new ListTokenSource(tokens.tokens()));
        stream.fill();
        CypherParser parser = new NestingLimitedParser(stream);
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.addErrorListener(new SyntaxErrors());
        return parser.statement().query();
    }

    /** Whether the query has the prefix {@code EXPLAIN}, and so asks for its plan and not for its rows. */
    public static boolean asksForPlan(String text) {
        TokenList tokens = tokens(text);
        return IntStream.range(0, prefixLength(tokens))
                .anyMatch(i -> tokens.word(i).equals("EXPLAIN"));
    }

    /** The query with spaces in place of its prefixes, so that the rest keeps its positions. */
    public static String withoutPrefixes(String text) {
        TokenList tokens = tokens(text);
        String plain = plain(text);
        int end = plain.offsetByCodePoints(0, tokens.start(prefixLength(tokens)));
        return plain.substring(0, end).replaceAll("[^\\n]", " ") + plain.substring(end);
    }

    /** {@code EXPLAIN}, {@code PROFILE}, and {@code CYPHER} with a version and options such as {@code runtime=slotted}. */
    private static int prefixLength(TokenList tokens) {
        int length = 0;
        while (Set.of("EXPLAIN", "PROFILE", "CYPHER").contains(tokens.word(length))) {
            if (tokens.word(length++).equals("CYPHER")) {
                length += tokens.type(length) == CypherParser.INTEGER || tokens.type(length) == CypherParser.FLOAT
                        ? 1
                        : 0;
                while (tokens.type(length + 1) == CypherParser.EQUAL && tokens.type(length + 2) != Token.EOF) {
                    length += 3;
                }
            }
        }
        return length;
    }

    static QueryException tooDeep(Token place) {
        return new QueryException(
                ErrorCode.QUERY_TOO_LARGE,
                "The query is nested more than " + MAX_NESTING + " levels deep",
                Tokens.position(place));
    }

    private static String plain(String text) {
        String withoutMark = text.startsWith("\uFEFF") ? text.substring(1) : text;
        return withoutMark.replace("\r\n", "\n").replace('\r', '\n');
    }

    private static TokenList tokens(String text) {
        CypherLexer lexer = new TemplateLexer(CharStreams.fromString(plain(text)));
        List<CommonToken> tokens = new ArrayList<>();
        CommonToken token;
        do {
            token = (CommonToken) lexer.nextToken();
            tokens.add(token);
        } while (token.getType() != Token.EOF);
        if (tokens.size() == 1) {
            throw new QueryException(ErrorCode.SYNTAX_ERROR, "The query is empty", null);
        }
        return new TokenList(tokens);
    }

    private static final class NestingLimitedParser extends CypherParser {
        private int nesting;

        NestingLimitedParser(TokenStream tokens) {
            super(tokens);
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            if (nests(rule) && ++nesting > MAX_NESTING) {
                throw tooDeep(getCurrentToken());
            }
            super.enterRule(context, state, rule);
        }

        @Override
        public void exitRule() {
            if (nests(getContext().getRuleIndex())) {
                nesting--;
            }
            super.exitRule();
        }

        private static boolean nests(int rule) {
            return rule == RULE_expression || rule == RULE_labelUnion || rule == RULE_query || rule == RULE_group;
        }
    }
}
