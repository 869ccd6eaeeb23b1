package org.flinkcypher.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.syntax.grammar.CypherLexer;
import org.flinkcypher.syntax.grammar.CypherParser;

/**
 * Also reads interpolated strings, whose holes may hold any expression, and so more of them. A piece of text is one token with
 * its delimiters: <code>s'a{x}b{y}c'</code> has the head <code>s'a{</code>, the middle <code>}b{</code> and the tail <code>}c'</code>.
 */
final class TemplateLexer extends CypherLexer {
    /** A string with a hole that is being read, and how many braces were open before it. */
    private record Open(int quote, int depth) {}

    private final Deque<Open> open = new ArrayDeque<>();
    private int depth;

    TemplateLexer(CharStream input) {
        super(input);
    }

    @Override
    public Token emit() {
        if (getType() == TEMPLATE) {
            readText(getInputStream().LA(-1), TEMPLATE, CypherParser.TEMPLATE_HEAD);
        } else if (getType() == RBRACE && !open.isEmpty() && open.element().depth() == depth) {
            readText(open.pop().quote(), CypherParser.TEMPLATE_TAIL, CypherParser.TEMPLATE_MIDDLE);
        } else if (getType() == LBRACE || getType() == RBRACE) {
            depth += getType() == LBRACE ? 1 : -1;
        }
        return super.emit();
    }

    private void readText(int quote, int typeAtEnd, int typeAtHole) {
        int character = take();
        for (; character != quote && character != '{'; character = take()) {
            if (character == '\\') {
                take();
            }
        }
        if (character == '{') {
            open.push(new Open(quote, depth));
        }
        setType(character == '{' ? typeAtHole : typeAtEnd);
    }

    private int take() {
        int character = getInputStream().LA(1);
        if (character == EOF) {
            throw new QueryException(
                    ErrorCode.SYNTAX_ERROR,
                    "This string is never closed",
                    new Position(_tokenStartLine, _tokenStartCharPositionInLine + 1));
        }
        getInterpreter().consume(getInputStream());
        return character;
    }
}
