package org.flinkcypher.syntax;

import static org.flinkcypher.syntax.grammar.CypherParser.ALLREDUCE;
import static org.flinkcypher.syntax.grammar.CypherParser.AMPERSAND;
import static org.flinkcypher.syntax.grammar.CypherParser.BANG;
import static org.flinkcypher.syntax.grammar.CypherParser.BAR;
import static org.flinkcypher.syntax.grammar.CypherParser.CASE;
import static org.flinkcypher.syntax.grammar.CypherParser.COLLECT;
import static org.flinkcypher.syntax.grammar.CypherParser.COLON;
import static org.flinkcypher.syntax.grammar.CypherParser.COMMA;
import static org.flinkcypher.syntax.grammar.CypherParser.COUNT;
import static org.flinkcypher.syntax.grammar.CypherParser.DOT;
import static org.flinkcypher.syntax.grammar.CypherParser.END;
import static org.flinkcypher.syntax.grammar.CypherParser.EQUAL;
import static org.flinkcypher.syntax.grammar.CypherParser.GT;
import static org.flinkcypher.syntax.grammar.CypherParser.IDENTIFIER;
import static org.flinkcypher.syntax.grammar.CypherParser.IN;
import static org.flinkcypher.syntax.grammar.CypherParser.IS;
import static org.flinkcypher.syntax.grammar.CypherParser.LABELED;
import static org.flinkcypher.syntax.grammar.CypherParser.LBRACE;
import static org.flinkcypher.syntax.grammar.CypherParser.LBRACKET;
import static org.flinkcypher.syntax.grammar.CypherParser.LIST_COMPREHENSION_LBRACKET;
import static org.flinkcypher.syntax.grammar.CypherParser.LPAREN;
import static org.flinkcypher.syntax.grammar.CypherParser.LT;
import static org.flinkcypher.syntax.grammar.CypherParser.MAP_COMPREHENSION_LBRACE;
import static org.flinkcypher.syntax.grammar.CypherParser.MINUS;
import static org.flinkcypher.syntax.grammar.CypherParser.NULL;
import static org.flinkcypher.syntax.grammar.CypherParser.PARAMETER;
import static org.flinkcypher.syntax.grammar.CypherParser.PATTERN_COMPREHENSION_LBRACKET;
import static org.flinkcypher.syntax.grammar.CypherParser.PATTERN_LPAREN;
import static org.flinkcypher.syntax.grammar.CypherParser.RBRACE;
import static org.flinkcypher.syntax.grammar.CypherParser.RBRACKET;
import static org.flinkcypher.syntax.grammar.CypherParser.REDUCE;
import static org.flinkcypher.syntax.grammar.CypherParser.RESULT_BAR;
import static org.flinkcypher.syntax.grammar.CypherParser.RESULT_COLON;
import static org.flinkcypher.syntax.grammar.CypherParser.RPAREN;
import static org.flinkcypher.syntax.grammar.CypherParser.TEMPLATE_HEAD;
import static org.flinkcypher.syntax.grammar.CypherParser.TEMPLATE_TAIL;
import static org.flinkcypher.syntax.grammar.CypherParser.WHERE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Retypes the tokens whose role shows only after their bracket has closed: the {@code (} that starts a pattern, the
 * bracket of a comprehension, and the {@code |} before its result. With the brackets paired, each is a short look.
 */
final class BracketRoles {
    private final TokenList tokens;

    /** The last token of the group that each token starts: its closing bracket, or itself. */
    private final int[] groupEnds;

    private BracketRoles(TokenList tokens) {
        this.tokens = tokens;
        groupEnds = new int[tokens.tokens().size()];
        Arrays.setAll(groupEnds, i -> i);
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.tokens().size(); i++) {
            switch (type(i)) {
                case LPAREN, LBRACKET, LBRACE, TEMPLATE_HEAD -> open.push(i);
                case RPAREN, RBRACKET, RBRACE, TEMPLATE_TAIL -> {
                    if (!open.isEmpty()) {
                        groupEnds[open.pop()] = i;
                    }
                }
                default -> {}
            }
        }
        open.forEach(unclosed -> groupEnds[unclosed] = tokens.tokens().size() - 1);
    }

    static void assign(TokenList tokens) {
        BracketRoles roles = new BracketRoles(tokens);
        for (int i = 0; i < tokens.tokens().size(); i++) {
            roles.assign(i);
        }
    }

    private void assign(int i) {
        if (type(i) == LPAREN && (type(i - 1) == REDUCE || type(i - 1) == ALLREDUCE)) {
            markResultBar(i);
        } else if (startsPattern(i)) {
            tokens.retype(i, PATTERN_LPAREN);
        } else if (type(i) == LBRACE) {
            assignMapComprehension(i);
        } else if (type(i) == LBRACKET) {
            boolean hasResult = !inside(i, BAR).isEmpty();
            boolean startsWithVariable = Tokens.isVariable(type(i + 1));
            if (startsWithVariable
                    && type(i + 2) == IN
                    && (hasResult || inside(i, COMMA).isEmpty())) {
                tokens.retype(i, LIST_COMPREHENSION_LBRACKET);
                markResultBar(i);
            } else if (hasResult && startsPattern(startsWithVariable && type(i + 2) == EQUAL ? i + 3 : i + 1)) {
                tokens.retype(i, PATTERN_COMPREHENSION_LBRACKET);
                markResultBar(i);
            }
        }
    }

    /** <code>{k: v IN l}</code> is a map, and so is <code>{k: v IN l AND n:A|B}</code>, where the bar joins labels. */
    private void assignMapComprehension(int open) {
        boolean overEntries = Tokens.isVariable(type(open + 1)) && type(open + 2) == COLON;
        int item = overEntries ? open + 3 : open + 1;
        if (!Tokens.isVariable(type(item))
                || type(item + 1) != IN
                || !inside(open, COMMA).isEmpty()) {
            return;
        }
        int bar = resultBar(open);
        int colon = bar < 0 ? -1 : resultColon(bar, groupEnds[open]);
        if (colon >= 0
                && !(overEntries && joinsLabels(bar) && inside(open, WHERE).isEmpty())) {
            tokens.retype(open, MAP_COMPREHENSION_LBRACE);
            tokens.retype(bar, RESULT_BAR);
            tokens.retype(colon, RESULT_COLON);
        }
    }

    /** The first colon after the bar that is not part of a {@code CASE}, or -1. */
    private int resultColon(int bar, int end) {
        int cases = 0;
        for (int i = bar + 1; i < end; i = groupEnds[i] + 1) {
            if (type(i) == COLON && cases <= 0) {
                return i;
            } else if (type(i - 1) != DOT && (type(i) == CASE || type(i) == END)) {
                cases += type(i) == CASE ? 1 : -1;
            }
        }
        return -1;
    }

    private boolean startsPattern(int i) {
        boolean opensArguments = type(i - 1) == IDENTIFIER || type(i - 1) == COUNT || type(i - 1) == COLLECT;
        if (opensArguments || !isNode(i)) {
            return false;
        }
        int next = after(i, LPAREN);
        next = after(next, LT);
        if (type(next) != MINUS) {
            return false;
        }
        next = after(next + 1, LBRACKET);
        return type(next) == MINUS && (type(next + 1) == GT || isNode(next + 1));
    }

    private boolean isNode(int i) {
        if (type(i) != LPAREN) {
            return false;
        }
        int next = Tokens.isVariable(type(i + 1)) && type(i + 1) != IS ? i + 2 : i + 1;
        return switch (type(next)) {
            case RPAREN, COLON, LBRACE, WHERE, IS -> true;
            case PARAMETER -> next > i + 1;
            default -> false;
        };
    }

    private void markResultBar(int open) {
        int bar = resultBar(open);
        if (bar >= 0) {
            tokens.retype(bar, RESULT_BAR);
        }
    }

    /** In {@code [x IN l WHERE x:A|B | x:C|D]}, the first bar that does not join labels, or else the last. -1 if there is none. */
    private int resultBar(int open) {
        List<Integer> bars = inside(open, BAR);
        return bars.stream()
                .filter(bar -> !joinsLabels(bar))
                .findFirst()
                .orElse(bars.isEmpty() ? -1 : bars.get(bars.size() - 1));
    }

    private boolean joinsLabels(int bar) {
        boolean followsLabel = switch (type(bar - 2)) {
            case COLON, AMPERSAND, BANG, BAR, LABELED -> true;
            case IS -> type(bar - 1) != NULL;
            default -> false;
        };
        return followsLabel && type(bar + 2) != COLON && type(bar + 2) != DOT;
    }

    /** The tokens of a type that stand directly in a bracket. */
    private List<Integer> inside(int open, int type) {
        List<Integer> found = new ArrayList<>();
        for (int i = open + 1; i < groupEnds[open]; i = groupEnds[i] + 1) {
            if (type(i) == type) {
                found.add(i);
            }
        }
        return found;
    }

    /** Steps over a token, with all that it encloses, if it is of the type. */
    private int after(int i, int type) {
        return type(i) == type ? groupEnds[i] + 1 : i;
    }

    private int type(int i) {
        return tokens.type(i);
    }
}
