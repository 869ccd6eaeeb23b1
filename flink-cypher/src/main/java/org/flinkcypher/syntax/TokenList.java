package org.flinkcypher.syntax;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** A query's tokens, for passes that look around a place. Past either end there is only {@link Token#EOF}. */
record TokenList(List<CommonToken> tokens) {
    int type(int i) {
        return i >= 0 && i < tokens.size() ? tokens.get(i).getType() : Token.EOF;
    }

    /** In upper case, or empty past either end. */
    String word(int i) {
        return type(i) == Token.EOF ? "" : tokens.get(i).getText().toUpperCase(Locale.ROOT);
    }

    /** In code points from the start of the text. */
    int start(int i) {
        return tokens.get(i).getStartIndex();
    }

    /** Whether these words, with spaces between them, stand from a place on. */
    boolean spell(int from, String phrase) {
        List<String> words = Splitter.on(' ').splitToList(phrase);
        return IntStream.range(0, words.size()).allMatch(i -> word(from + i).equals(words.get(i)));
    }

    void retype(int i, int type) {
        tokens.get(i).setType(type);
    }

    void remove(int from, int to) {
        tokens.subList(from, to).clear();
    }
}
