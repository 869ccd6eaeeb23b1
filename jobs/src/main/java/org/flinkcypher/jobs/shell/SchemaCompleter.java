package org.flinkcypher.jobs.shell;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes labels, relationship types, properties, parameters, commands and keywords, by what stands before them. */
final class SchemaCompleter implements Completer {
    private static final List<String> KEYWORDS = List.of(
            "AND",
            "AS",
            "ASC",
            "BY",
            "CALL",
            "CASE",
            "CONTAINS",
            "DESC",
            "DISTINCT",
            "ELSE",
            "END",
            "ENDS",
            "EXISTS",
            "EXPLAIN",
            "IN",
            "IS",
            "LIMIT",
            "MATCH",
            "NOT",
            "NULL",
            "OPTIONAL",
            "OR",
            "ORDER",
            "PROFILE",
            "RETURN",
            "SKIP",
            "STARTS",
            "THEN",
            "UNION",
            "UNWIND",
            "WHEN",
            "WHERE",
            "WITH");

    private final Supplier<Vocabulary> vocabulary;
    private final Supplier<Set<String>> parameters;

    SchemaCompleter(Supplier<Vocabulary> vocabulary, Supplier<Set<String>> parameters) {
        this.vocabulary = vocabulary;
        this.parameters = parameters;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String before = line.line().substring(0, line.cursor() - line.wordCursor());
        for (String name : namesAfter(before)) {
            candidates.add(new Candidate(name, name, null, null, null, null, false));
        }
    }

    /** What may follow this text, as it is written in a query. */
    List<String> namesAfter(String before) {
        String text = before.stripTrailing();
        if (text.stripLeading().equals(":")) {
            return Session.COMMANDS;
        }
        char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
        char bracket = openBracket(text);
        if (last == '.' || (bracket == '{' && (last == '{' || last == ','))) {
            return quoted(vocabulary.get().properties());
        } else if (last == '$') {
            return quoted(parameters.get());
        } else if (bracket != '{' && (last == ':' || last == '|' || last == '&' || last == '!')) {
            return quoted(
                    bracket == '[' ? vocabulary.get().types() : vocabulary.get().labels());
        }
        return KEYWORDS;
    }

    private static char openBracket(String text) {
        int depth = 0;
        for (int at = text.length() - 1; at >= 0; at--) {
            char c = text.charAt(at);
            if (")]}".indexOf(c) >= 0) {
                depth++;
            } else if ("([{".indexOf(c) >= 0 && depth-- == 0) {
                return c;
            }
        }
        return ' ';
    }

    private static List<String> quoted(Collection<String> names) {
        return names.stream()
                .filter(name -> name.chars().noneMatch(Character::isISOControl))
                .map(name -> name.matches("[\\p{L}_][\\p{L}\\p{N}_]*") ? name : "`" + name.replace("`", "``") + "`")
                .toList();
    }
}
