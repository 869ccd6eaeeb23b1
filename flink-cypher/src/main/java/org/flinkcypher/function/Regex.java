package org.flinkcypher.function;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** {@code =~}, with Java's regular expressions and a bound on backtracking. */
final class Regex {
    private static final Cache<String, Pattern> COMPILED =
            CacheBuilder.newBuilder().maximumSize(256).build();

    private Regex() {}

    static @Nullable Object matches(@Nullable Object text, @Nullable Object regex) {
        if (!(text instanceof String string) || regex == null) {
            return null;
        } else if (!(regex instanceof String)) {
            throw new EvaluationException(
                    ErrorCode.TYPE_MISMATCH,
                    "=~ expects a string as its pattern, but got " + ValueText.describe(regex));
        }
        return apply(
                string, regex, (pattern, metered) -> pattern.matcher(metered).matches());
    }

    /** Takes two strings. */
    static Object apply(Object text, Object regex, BiFunction<Pattern, CharSequence, Object> use) {
        try {
            return use.apply(compile((String) regex), new MeteredText((String) text));
        } catch (PatternSyntaxException e) {
            throw new EvaluationException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Invalid regular expression " + ValueText.brief(regex) + ": " + e.getDescription());
        } catch (StackOverflowError e) {
            throw new LimitException("The regular expression " + ValueText.brief(regex) + " repeats a group too often");
        }
    }

    private static Pattern compile(String regex) {
        Pattern pattern = COMPILED.getIfPresent(regex);
        if (pattern == null) {
            pattern = Pattern.compile(regex);
            COMPILED.put(regex, pattern);
        }
        return pattern;
    }

    /** Counts reads, not time, so that a row fails the same way when it is retracted. */
    private static final class MeteredText implements CharSequence {
        private final String text;
        private long readsLeft;

        MeteredText(String text) {
            this.text = text;
            this.readsLeft = Limits.REGEX_STEPS + 100L * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw Limits.exceeded("A regular expression backtracks for more than %,d steps", Limits.REGEX_STEPS);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
