package org.flinkcypher.semantics;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;
import org.jspecify.annotations.Nullable;

/**
 * The names that can be read at some point.
 *
 * @param own what the clauses so far have bound; {@code WITH} replaces it
 * @param outer what a subquery sees of the query around it, from its first clause to its last
 */
record Scope(Map<String, Variable> own, Map<String, Variable> outer) {
    static final Scope EMPTY = new Scope(Map.of(), Map.of());

    @Nullable
    Variable find(String name) {
        return own.getOrDefault(name, outer.get(name));
    }

    Variable resolve(VariableContext variable) {
        String name = Tokens.name(variable);
        Variable found = find(name);
        if (found == null) {
            Set<String> known = all().keySet();
            throw Faults.at(
                    ErrorCode.UNKNOWN_VARIABLE,
                    variable,
                    "Variable " + Faults.quoted(name) + " is not defined" + Faults.suggestion(name, known));
        }
        return found;
    }

    /** The name of a variable that is about to be declared. */
    String unused(VariableContext variable) {
        return unused(Tokens.name(variable), variable);
    }

    String unused(String name, ParserRuleContext place) {
        if (find(name) != null) {
            throw Faults.at(
                    ErrorCode.DUPLICATE_NAME, place, "Variable " + Faults.quoted(name) + " is already declared");
        }
        return name;
    }

    /** Its own variables, in the order of their declaration. */
    List<Query.Column> columns() {
        return own.entrySet().stream()
                .map(entry -> new Query.Column(entry.getKey(), entry.getValue()))
                .sorted(Comparator.<Query.Column>comparingInt(
                                column -> column.variable().id())
                        .thenComparing(Query.Column::name))
                .toList();
    }

    Scope with(Variable variable) {
        return with(List.of(new Query.Column(variable.name(), variable)));
    }

    Scope with(List<Query.Column> columns) {
        Map<String, Variable> wider = new HashMap<>(own);
        columns.forEach(column -> wider.put(column.name(), column.variable()));
        return new Scope(wider, outer);
    }

    Scope withOnly(List<Query.Column> columns) {
        return new Scope(Map.of(), outer).with(columns);
    }

    /** The scope with which a subquery begins that sees all of this one. */
    Scope nested() {
        return new Scope(Map.of(), all());
    }

    private Map<String, Variable> all() {
        Map<String, Variable> all = new HashMap<>(outer);
        all.putAll(own);
        return all;
    }
}
