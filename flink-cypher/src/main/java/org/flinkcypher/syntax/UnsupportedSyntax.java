package org.flinkcypher.syntax;

import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.jspecify.annotations.Nullable;

/** Recognises, where the parser has stopped, Cypher that the grammar leaves out on purpose, and common slips. */
final class UnsupportedSyntax {
    private static final String STREAMS = "queries only read, and the graph changes through its streams";
    private static final Set<String> WRITING =
            Set.of("CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "DETACH", "NODETACH", "FOREACH", "DROP");
    private static final Set<String> OTHER_CLAUSES =
            Set.of("USE", "SHOW", "ALTER", "GRANT", "DENY", "REVOKE", "START", "TERMINATE");
    private static final Set<String> CLAUSES = Set.of("MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN", "ORDER");

    private static final Set<String> RESERVED = Set.of("FALSE", "NULL", "TRUE");

    private final Parser parser;
    private final Token found;

    UnsupportedSyntax(Parser parser, Token found) {
        this.parser = parser;
        this.found = found;
    }

    @Nullable
    QueryException refusal() {
        String word = word(0);
        if (WRITING.contains(word)) {
            return unsupported(0, word + " is not supported: " + STREAMS);
        } else if (word(-2).equals("{") && WRITING.contains(word(-1))) {
            return unsupported(-1, word(-1) + " is not supported: " + STREAMS);
        } else if (word.equals("LOAD") && word(1).equals("CSV")) {
            return unsupported(0, "LOAD CSV is not supported: name the file as a source in the graph definition");
        } else if (OTHER_CLAUSES.contains(word) && (found.getTokenIndex() == 0 || !isIn(CypherParser.RULE_atom))) {
            return unsupported(
                    0, word + " is not supported: a job reads one graph, which the schema command describes");
        } else if (word.equals("SEARCH")) {
            return unsupported(
                    0,
                    "SEARCH is not supported: there are no vector or full-text indexes. Order by vector.similarity.cosine() with a LIMIT, or use CONTAINS");
        } else if (word.equals("DEFINE")
                || (word(-1).equals("DEFINE") && Set.of("FUNCTION", "PROCEDURE").contains(word))) {
            return unsupported(
                    word.equals("DEFINE") ? 0 : -1,
                    "DEFINE is not supported: use LET or CALL { }, or add a UserFunction in Java");
        } else if (word(-1).equals("}") && word.equals("IN")) {
            return unsupported(0, "CALL { } IN TRANSACTIONS is not supported: " + STREAMS);
        } else if (word(-1).equals(";")) {
            return unsupported(0, "Only one query may be given at a time");
        }
        return commonSlip(word);
    }

    private @Nullable QueryException commonSlip(String word) {
        if (word.equals("=") && word(-1).equals("=")) {
            return slip(-1, "Equality is written with one =");
        } else if (word.equals("NOT") && word(1).equals("IN")) {
            return slip(0, "Write NOT x IN list, with NOT first");
        } else if (word.equals("}") && word(-2).equals("{") && isIn(CypherParser.RULE_mapEntry)) {
            return slip(-2, "A map entry needs a key and a value. A parameter is written $name");
        } else if (RESERVED.contains(word) && (word(-1).equals("AS") || isIn(CypherParser.RULE_nodeBody))) {
            return slip(0, word + " is a reserved word: put it in backticks to use it as a variable");
        } else if (word.equals("ORDER") && !word(1).equals("BY")) {
            return slip(1, "After ORDER, expected BY");
        } else if (word(-2).equals("(") && isIn(CypherParser.RULE_chain)) {
            return slip(0, "Unexpected " + SyntaxErrors.quoted(found) + ": expected labels, properties or ')'");
        } else if (word(-2).equals("MATCH") && isIn(CypherParser.RULE_pattern)) {
            return slip(-1, "A node is written in parentheses, such as (n)");
        } else if (isIn(CypherParser.RULE_relationship) && (word.equals(">") || word.equals("("))) {
            return slip(0, "A relationship has two dashes, such as --> or -[:KNOWS]->");
        } else if (CLAUSES.contains(word(-1)) && isIn(CypherParser.RULE_statement) && !word(-2).equals(".")) {
            // Keywords can be variables, so the parser has taken this one for the missing operand.
            return slip(-1, "An expression is missing before " + word(-1));
        }
        return null;
    }

    /** Whether the rule is the innermost one being parsed. */
    private boolean isIn(int rule) {
        ParserRuleContext context = parser.getContext();
        return context != null && context.getRuleIndex() == rule;
    }

    private QueryException unsupported(int offset, String message) {
        return at(ErrorCode.NOT_SUPPORTED, offset, message);
    }

    private QueryException slip(int offset, String message) {
        return at(ErrorCode.SYNTAX_ERROR, offset, message);
    }

    private QueryException at(ErrorCode code, int offset, String message) {
        return new QueryException(code, message, Tokens.position(token(offset)));
    }

    private String word(int offset) {
        return found.getTokenIndex() + offset < 0 ? "" : token(offset).getText().toUpperCase(Locale.ROOT);
    }

    private Token token(int offset) {
        return parser.getTokenStream()
                .get(Math.min(
                        found.getTokenIndex() + offset, parser.getTokenStream().size() - 1));
    }
}
