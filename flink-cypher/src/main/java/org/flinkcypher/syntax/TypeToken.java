package org.flinkcypher.syntax;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.function.ValueTypes;
import org.flinkcypher.syntax.grammar.CypherParser;

/** A whole type as one token, such as {@code :: LIST<INTEGER NOT NULL> | STRING}. None of its words is then reserved. */
public final class TypeToken extends CommonToken {
    private static final long serialVersionUID = 1L;

    /** Each spelling with its name in {@link ValueTypes}. */
    private static final ImmutableMap<String, String> SPELLINGS = spellings(
            "BOOLEAN=BOOL",
            "STRING=VARCHAR",
            "INTEGER=INT=SIGNED INTEGER=INTEGER64=INT64",
            "FLOAT=FLOAT64",
            "DECIMAL",
            "DATE",
            "LOCAL TIME=TIME WITHOUT TIME ZONE=TIME WITHOUT TIMEZONE",
            "ZONED TIME=TIME WITH TIME ZONE=TIME WITH TIMEZONE",
            "LOCAL DATETIME=TIMESTAMP WITHOUT TIME ZONE=TIMESTAMP WITHOUT TIMEZONE",
            "ZONED DATETIME=TIMESTAMP WITH TIME ZONE=TIMESTAMP WITH TIMEZONE",
            "DURATION",
            "POINT",
            "NODE=VERTEX=ANY NODE=ANY VERTEX",
            "RELATIONSHIP=EDGE=ANY RELATIONSHIP=ANY EDGE",
            "MAP=ANY MAP",
            "PATH=PATHS",
            "PROPERTY VALUE=ANY PROPERTY VALUE",
            "NULL",
            "NOTHING",
            "ANY=ANY VALUE");

    private final transient List<Object> alternatives;

    private TypeToken(Token first, Token last, List<Object> alternatives) {
        super(first);
        this.alternatives = alternatives;
        setType(CypherParser.TYPE);
        setStopIndex(last.getStopIndex());
        setText(getInputStream().getText(Interval.of(start, stop)));
    }

    /** As {@link ValueTypes} takes them. */
    public List<Object> alternatives() {
        return alternatives;
    }

    /** Replaces the tokens from {@code from} to the end of the type that begins at {@code typeStart}. */
    static void collapse(TokenList tokens, int from, int typeStart) {
        Reader reader = new Reader(tokens, typeStart);
        List<Object> alternatives = reader.union(0);
        tokens.tokens()
                .set(
                        from,
                        new TypeToken(tokens.tokens().get(from), tokens.tokens().get(reader.next - 1), alternatives));
        tokens.remove(from + 1, reader.next);
    }

    static boolean startsType(TokenList tokens, int at) {
        return isList(tokens.word(at)) || spellingAt(tokens, at).isPresent();
    }

    private static boolean isList(String word) {
        return word.equals("LIST") || word.equals("ARRAY");
    }

    private static Optional<String> spellingAt(TokenList tokens, int at) {
        return SPELLINGS.keySet().stream()
                .filter(spelling -> tokens.spell(at, spelling))
                .max(Comparator.comparingInt(String::length));
    }

    private static ImmutableMap<String, String> spellings(String... synonyms) {
        ImmutableMap.Builder<String, String> names = ImmutableMap.builder();
        for (String line : synonyms) {
            List<String> same = Splitter.on('=').splitToList(line);
            same.forEach(spelling -> names.put(spelling, same.get(0)));
        }
        return names.buildOrThrow();
    }

    private static final class Reader {
        private final TokenList tokens;
        private int next;

        Reader(TokenList tokens, int next) {
            this.tokens = tokens;
            this.next = next;
        }

        List<Object> union(int depth) {
            List<Object> all = new ArrayList<>(part(depth));
            // In [x IN l WHERE x :: STRING | date(x)] the bar starts the result.
            while (tokens.word(next).equals("|")
                    && startsType(tokens, next + 1)
                    && !Set.of("(", ".", "[").contains(tokens.word(next + 2))) {
                next++;
                all.addAll(part(depth));
            }
            return List.copyOf(all);
        }

        private List<Object> part(int depth) {
            List<Object> type;
            if (take("LIST <") || take("ARRAY <")) {
                type = orNull(List.of(enclosed(depth)));
            } else if (take("ANY <") || take("ANY VALUE <")) {
                type = enclosed(depth);
            } else if (Set.of("VECTOR", "UUID").contains(tokens.word(next))) {
                throw new QueryException(
                        ErrorCode.NOT_SUPPORTED,
                        "The type " + tokens.word(next)
                                + " is not supported: a vector is a list of numbers, and a UUID a string",
                        Tokens.position(tokens.tokens().get(next)));
            } else {
                String spelling =
                        spellingAt(tokens, next).orElseThrow(() -> expected("a type, such as INTEGER or LIST<STRING>"));
                take(spelling);
                String name = Objects.requireNonNull(SPELLINGS.get(spelling));
                type = name.equals("NOTHING") ? List.of() : orNull(List.of(name));
            }
            for (int lists = depth; isList(tokens.word(next)); lists++) {
                next++;
                requireDepth(lists);
                type = orNull(List.of(type));
            }
            return type;
        }

        private List<Object> enclosed(int depth) {
            requireDepth(depth);
            List<Object> inner = union(depth + 1);
            if (!take(">")) {
                throw expected("'>'");
            }
            return inner;
        }

        private List<Object> orNull(List<Object> type) {
            return take("NOT NULL") || take("!")
                    ? type.stream().filter(one -> !one.equals(ValueTypes.NULL)).toList()
                    : Stream.concat(type.stream(), Stream.of(ValueTypes.NULL)).toList();
        }

        private boolean take(String phrase) {
            boolean found = tokens.spell(next, phrase);
            next += found ? Splitter.on(' ').splitToList(phrase).size() : 0;
            return found;
        }

        private void requireDepth(int depth) {
            if (depth >= QueryParser.MAX_NESTING) {
                throw QueryParser.tooDeep(tokens.tokens().get(next));
            }
        }

        private QueryException expected(String what) {
            return new QueryException(
                    ErrorCode.SYNTAX_ERROR,
                    "Expected " + what,
                    Tokens.position(tokens.tokens().get(next)));
        }
    }
}
