package org.flinkcypher.plan.rows;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.ir.Variable;

/**
 * What is certain of some rows' variables.
 *
 * @param tables for a node, the tables that it can come from, where that is not all of them
 * @param presence for an optional variable, a constant that is null exactly where it is. Counting that keeps a hop a degree
 */
public record Facts(Map<Variable, Set<String>> tables, Set<Variable> nonNull, Map<Variable, Variable> presence) {
    public static final Facts NONE = new Facts(Map.of(), Set.of(), Map.of());

    public boolean isNonNull(Variable variable) {
        return nonNull.contains(variable);
    }

    public Facts withNonNull(Collection<Variable> variables) {
        return new Facts(
                tables,
                ImmutableSet.<Variable>builder()
                        .addAll(nonNull)
                        .addAll(variables)
                        .build(),
                presence);
    }

    public Facts withTables(Variable node, Set<String> names) {
        return new Facts(plus(tables, Map.of(node, names)), nonNull, presence);
    }

    public Facts withPresence(Collection<Variable> optional, Variable marker) {
        return new Facts(tables, nonNull, plus(presence, Maps.toMap(optional, unused -> marker)));
    }

    /** The facts about just these variables. */
    public Facts of(Predicate<Variable> test) {
        return NONE.and(this, test, test);
    }

    /** These facts, and the others about some variables' tables and some variables' nulls. */
    Facts and(Facts others, Predicate<Variable> ofTables, Predicate<Variable> ofNulls) {
        return new Facts(plus(tables, Maps.filterKeys(others.tables, ofTables::test)), nonNull, presence)
                .withNonNull(others.nonNull.stream().filter(ofNulls).toList());
    }

    private static <V> Map<Variable, V> plus(Map<Variable, V> earlier, Map<Variable, V> later) {
        return ImmutableMap.<Variable, V>builder().putAll(earlier).putAll(later).buildKeepingLast();
    }
}
