package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Replaces a {@code MATCH} by a union of variants, which between them have each of its rows once. */
final class Alternatives {
    private Alternatives() {}

    /** @param number if not null, gets the place of each row's variant */
    static Clause.Call of(
            Clause.Match match, List<Clause.Match> variants, @Nullable Variable number, Surroundings surroundings) {
        return of(
                match.variables().stream().filter(surroundings::isBoundOnce).toList(),
                List.of(match),
                variants,
                number,
                surroundings);
    }

    /** @param own the variables that the replaced clauses bind */
    static Clause.Call of(
            List<Variable> own,
            List<Clause> replaced,
            List<Clause.Match> variants,
            @Nullable Variable number,
            Surroundings surroundings) {
        List<Variable> results = Stream.concat(
                        own.stream()
                                .filter(variable ->
                                        surroundings.reads(variable) > UnrollFixedLength.reads(variable, replaced)),
                        Stream.ofNullable(number))
                .toList();
        List<Clause.Branch> branches = new ArrayList<>();
        for (Clause.Match variant : variants) {
            Map<Variable, Variable> copies = Maps.toMap(
                    ImmutableSet.copyOf(Iterables.concat(own, results)),
                    variable -> surroundings.variables().fresh(variable.name(), variable.type()));
            List<Clause> clauses = new ArrayList<>(List.of(copy(variant, copies)));
            if (number != null) {
                clauses.add(new Clause.Let(
                        Objects.requireNonNull(copies.get(number)), new Literal((long) branches.size())));
            }
            branches.add(new Clause.Branch(
                    List.copyOf(clauses), results.stream().map(copies::get).toList()));
        }
        return new Clause.Call(false, List.of(new Clause.Union(branches, results)), results);
    }

    private static Clause copy(Clause.Match match, Map<Variable, Variable> copies) {
        List<Pattern> patterns = match.patterns().stream()
                .map(pattern -> new Pattern(
                        copies.get(pattern.path()),
                        pattern.selector(),
                        pattern.nodes(),
                        pattern.hops(),
                        pattern.scope()))
                .toList();
        return Clauses.substitute(
                        List.of(new Clause.Match(false, patterns, match.where(), match.position())),
                        Maps.transformValues(copies, Read::new))
                .get(0);
    }
}
