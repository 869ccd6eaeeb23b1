package org.flinkcypher.semantics;

import java.util.Collection;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.syntax.Tokens;

/** Builds the binder's errors. */
final class Faults {
    private Faults() {}

    static QueryException at(ErrorCode code, ParserRuleContext place, String message) {
        return new QueryException(code, message, Tokens.position(place));
    }

    /** A sentence to append to a message, or nothing where no known name is near. */
    static String suggestion(String name, Collection<String> known) {
        return Spelling.nearest(name, known)
                .map(nearest -> ". Did you mean " + quoted(nearest) + "?")
                .orElse("");
    }

    static String quoted(String name) {
        return "`" + name.replaceAll("\\p{Cc}", " ") + "`";
    }
}
