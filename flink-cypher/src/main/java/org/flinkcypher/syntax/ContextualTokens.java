package org.flinkcypher.syntax;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.flinkcypher.syntax.grammar.CypherParser;

/** Retypes the tokens whose meaning depends on their neighbours: words that are keywords in one place only, and the reverse. */
final class ContextualTokens {
    private static final Set<String> NORMAL_FORMS = Set.of("NFC", "NFD", "NFKC", "NFKD");
    private static final Set<String> TRIM_SIDES = Set.of("BOTH", "LEADING", "TRAILING");
    private static final List<String> MATCH_MODES = List.of(
            "REPEATABLE ELEMENTS",
            "REPEATABLE ELEMENT BINDINGS",
            "REPEATABLE ELEMENT",
            "DIFFERENT RELATIONSHIPS",
            "DIFFERENT RELATIONSHIP BINDINGS",
            "DIFFERENT RELATIONSHIP");

    /** What word processors make of the parts of an arrow. */
    private static final Set<String> DASHES =
            characters("\u00AD\u2010\u2011\u2012\u2013\u2014\u2015\u2212\uFE58\uFE63\uFF0D");

    private static final Set<String> LEFT_HEADS = characters("\u27E8\u3008\uFE64\uFF1C");
    private static final Set<String> RIGHT_HEADS = characters("\u27E9\u3009\uFE65\uFF1E");

    private static final Set<String> RESERVED = Set.of("CASE", "DISTINCT", "NOT", "WHEN", "WHERE");
    private static final Set<String> AFTER_OPERAND = Set.of(".", ",", ")", "]", "}", ":", ";", "AS", "");
    private static final Set<String> BETWEEN_OPERANDS = Set.of(
            "=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            "+",
            "/",
            "%",
            "^",
            "IS",
            "IN",
            "AND",
            "OR",
            "XOR",
            "STARTS",
            "ENDS",
            "CONTAINS",
            "THEN",
            "ELSE",
            "WHERE",
            "ORDER",
            "SKIP",
            "LIMIT",
            "UNION",
            "MATCH",
            "WITH",
            "RETURN");
    private static final Set<String> BEFORE_OPERAND = Set.of(
            ",",
            "(",
            "[",
            "|",
            ":",
            "=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            "+",
            "-",
            "/",
            "%",
            "^",
            "AND",
            "OR",
            "XOR",
            "NOT",
            "IN",
            "BY",
            "WITH",
            "RETURN",
            "UNWIND",
            "DISTINCT",
            "WHERE",
            "WHEN",
            "THEN",
            "ELSE");

    private final TokenList tokens;

    /** The reserved words that have been found to be variables. */
    private final Set<String> variables = new HashSet<>();

    /** Where the open brackets are, the innermost first. */
    private final Deque<Integer> open = new ArrayDeque<>();

    private ContextualTokens(TokenList tokens) {
        this.tokens = tokens;
    }

    static void assign(TokenList tokens) {
        ContextualTokens pass = new ContextualTokens(tokens);
        for (int i = 0; i < tokens.tokens().size(); i++) {
            pass.dropNoise(i);
            pass.assignSymbol(i);
            if (tokens.type(i - 1) != CypherParser.DOT) {
                pass.assignWord(i);
            }
        }
    }

    /** {@code ALL} as the opposite of {@code DISTINCT} says nothing. */
    private void dropNoise(int i) {
        boolean operandFollows = (opensOperand(i + 1) && !Set.of("(", "WHEN").contains(tokens.word(i + 1)))
                || (tokens.word(i + 1).equals("*") && Set.of("", ",", "RETURN").contains(tokens.word(i + 2)));
        if (tokens.type(i) == CypherParser.ALL
                && operandFollows
                && Set.of("RETURN", "WITH", "(").contains(tokens.word(i - 1))) {
            tokens.remove(i, i + 1);
        }
    }

    private void assignSymbol(int i) {
        String word = tokens.word(i);
        if (Set.of("(", "[", "{").contains(word)) {
            open.push(i);
        } else if (Set.of(")", "]", "}").contains(word)) {
            open.poll();
        } else if (tokens.spell(i, ": :")) {
            TypeToken.collapse(tokens, i, i + 2);
        } else if (Set.of("$", "$ALL", "$ANY").contains(word)
                && tokens.word(i + 1).equals("(")
                && Set.of(":", "&", "|", "!", "(", "IS", "LABELED").contains(tokens.word(i - 1))) {
            tokens.retype(i, CypherParser.DYNAMIC_LABEL);
        } else if (DASHES.contains(word)
                && Set.of(CypherParser.RPAREN, CypherParser.RBRACKET, CypherParser.LT, CypherParser.MINUS)
                        .contains(tokens.type(i - 1))) {
            tokens.retype(i, CypherParser.MINUS);
        } else if (LEFT_HEADS.contains(word) && tokens.type(i - 1) == CypherParser.RPAREN) {
            tokens.retype(i, CypherParser.LT);
        } else if (RIGHT_HEADS.contains(word) && tokens.type(i - 1) == CypherParser.MINUS) {
            tokens.retype(i, CypherParser.GT);
        }
    }

    private void assignWord(int i) {
        String word = tokens.word(i);
        boolean followsIs = tokens.spell(i - 1, "IS") || tokens.spell(i - 2, "IS NOT");
        if (followsIs && word.equals("TYPED") && TypeToken.startsType(tokens, i + 1)) {
            TypeToken.collapse(tokens, i, i + 1);
        } else if (followsIs && NORMAL_FORMS.contains(word) && tokens.spell(i + 1, "NORMALIZED")) {
            tokens.retype(i, CypherParser.NORMAL_FORM);
        } else if (word.equals("NORMALIZED") && (followsIs || tokens.type(i - 1) == CypherParser.NORMAL_FORM)) {
            tokens.retype(i, CypherParser.NORMALIZED);
        } else if (followsIs && word.equals("LABELED") && !endsLabel(i + 1)) {
            tokens.retype(i, CypherParser.LABELED);
        } else if (followsIs && (word.equals("BEFORE") || word.equals("AFTER")) && !endsLabel(i + 1)) {
            tokens.retype(i, CypherParser.CHRONOLOGY);
        } else if (followsIs && (tokens.spell(i, "SAME INSTANT") || tokens.spell(i, "SAME REPRESENTATION"))) {
            tokens.remove(i, i + 1);
            tokens.retype(i, CypherParser.CHRONOLOGY);
        } else if (word.equals("FROM") && !open.isEmpty() && tokens.spell(open.element() - 1, "TRIM (")) {
            assignTrim(open.element(), i);
        } else if (tokens.type(i - 1) == CypherParser.MATCH) {
            MATCH_MODES.stream()
                    .filter(mode -> tokens.spell(i, mode))
                    .findFirst()
                    .ifPresent(mode -> {
                        tokens.retype(i, CypherParser.MATCH_MODE);
                        tokens.remove(
                                i + 1, i + Splitter.on(' ').splitToList(mode).size());
                    });
        } else if (RESERVED.contains(word) && !followsIs && isVariable(i)) {
            tokens.retype(i, CypherParser.IDENTIFIER);
            if (tokens.type(i - 1) != CypherParser.COLON) {
                variables.add(word);
            }
        }
    }

    /** Whether a word after {@code IS}, just before this place, is a label. */
    private boolean endsLabel(int i) {
        return AFTER_OPERAND.contains(tokens.word(i))
                || Set.of("|", "&", "{", "*").contains(tokens.word(i))
                || tokens.spell(i, "ORDER BY")
                || (BETWEEN_OPERANDS.contains(tokens.word(i)) && !tokens.word(i).equals("ORDER"));
    }

    /** {@code trim(from)} and {@code trim(from + 'x')} read a variable. */
    private void assignTrim(int bracket, int from) {
        if (tokens.type(bracket - 1) == CypherParser.IDENTIFIER
                && !Set.of(")", ".", "[", "+", "||").contains(tokens.word(from + 1))) {
            tokens.retype(bracket - 1, CypherParser.TRIM);
            tokens.retype(from, CypherParser.TRIM_FROM);
            if (TRIM_SIDES.contains(tokens.word(bracket + 1))) {
                tokens.retype(bracket + 1, CypherParser.TRIM_SIDE);
            }
        }
    }

    /** Where only a variable fits or, for a word that has been one before, where its keyword does not. */
    private boolean isVariable(int i) {
        String word = tokens.word(i);
        boolean isNamed = tokens.type(i - 1) == CypherParser.AS;
        boolean endsOperand = AFTER_OPERAND.contains(tokens.word(i + 1)) && !tokens.spell(i + 1, ": :");
        boolean mayOpenOperand = Set.of("CASE", "DISTINCT", "NOT").contains(word);
        if (isNamed || (endsOperand && (BEFORE_OPERAND.contains(tokens.word(i - 1)) || variables.contains(word)))) {
            return true;
        }
        if (!variables.contains(word)) {
            return !word.equals("DISTINCT")
                    && Set.of("(", "[").contains(tokens.word(i - 1))
                    && Set.of("{", "IN").contains(tokens.word(i + 1));
        }
        return mayOpenOperand
                ? BETWEEN_OPERANDS.contains(tokens.word(i + 1)) && !AFTER_OPERAND.contains(tokens.word(i + 2))
                : BEFORE_OPERAND.contains(tokens.word(i - 1))
                        && tokens.type(i - 1) != CypherParser.IDENTIFIER
                        && tokens.type(i - 2) != CypherParser.DOT;
    }

    private boolean opensOperand(int i) {
        return Set.of(
                        CypherParser.IDENTIFIER,
                        CypherParser.QUOTED_NAME,
                        CypherParser.PARAMETER,
                        CypherParser.INTEGER,
                        CypherParser.FLOAT,
                        CypherParser.STRING,
                        CypherParser.TEMPLATE,
                        CypherParser.TEMPLATE_HEAD,
                        CypherParser.LPAREN,
                        CypherParser.WHEN,
                        CypherParser.CASE,
                        CypherParser.COUNT,
                        CypherParser.COLLECT,
                        CypherParser.EXISTS,
                        CypherParser.TRUE,
                        CypherParser.FALSE)
                .contains(tokens.type(i));
    }

    private static Set<String> characters(String all) {
        return Set.copyOf(Splitter.fixedLength(1).splitToList(all));
    }
}
