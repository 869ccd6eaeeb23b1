package org.flinkcypher.plan.rule;

import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Variables;

/** Rewrites clauses around one of them into others that give the same rows. */
interface Rule {
    /** The new clauses, if the rule applies to the one at {@code index}. */
    Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings);

    /** How often the whole query reads each variable, and a source of new ones. */
    record Surroundings(Multiset<Variable> reads, Variables variables) {}

    /** The clauses with those from {@code from} up to {@code to} replaced. */
    static Optional<List<Clause>> splice(List<Clause> clauses, int from, int to, List<Clause> replacement) {
        List<Clause> spliced = new ArrayList<>(clauses.subList(0, from));
        spliced.addAll(replacement);
        spliced.addAll(clauses.subList(to, clauses.size()));
        return Optional.of(List.copyOf(spliced));
    }
}
