package org.flinkcypher.plan.clause;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Ranking;
import org.flinkcypher.plan.rows.Rows;

/**
 * Over a resident graph, puts off the projections before {@code ORDER BY ... LIMIT} until the first sort key has ruled
 * out most rows. Nodes' fields are then fetched for the few rows that are left.
 *
 * @param early the projections that the key needs, or that might fail and so must see every row
 * @param count how many rows reach to the end of the limit
 */
record LateProjection(List<Clause.Let> early, List<Clause.Let> late, Clause.SortItem key, long count) {

    /** Applies if the clauses begin with such projections. */
    static Optional<LateProjection> of(Rows rows, List<Clause> clauses) {
        if (!rows.target().resident()
                || !rows.target().fast()
                || !rows.nesting().keys().isEmpty()) {
            return Optional.empty();
        }
        return Ranking.of(clauses)
                .filter(ranking -> ranking.items().stream().allMatch(item -> Safety.isSafe(item.key())))
                .map(ranking -> split(ranking.lets(), ranking.items().get(0), ranking.count()));
    }

    /** How many clauses {@link #plan} stands for. */
    int clauseCount() {
        return early.size() + late.size();
    }

    Rows plan(Lowering expressions, Rows input) {
        Rows.Named first = expressions.identity(project(expressions, input, early), key.key());
        Rows rows = first.rows();
        Set<Variable> kept = rows.withoutNodeFields(field -> true).plan().outputs();
        return project(
                expressions,
                rows.with(rows.plan()
                        .cutoff(new Node.Cutoff(new Node.SortKey(first.variable(), key.descending()), count), kept)),
                late);
    }

    private static Rows project(Lowering expressions, Rows input, List<Clause.Let> lets) {
        Rows rows = input;
        for (Clause.Let let : lets) {
            rows = expressions.let(rows, let.variable(), let.value());
        }
        return rows;
    }

    private static LateProjection split(List<Clause.Let> lets, Clause.SortItem key, long count) {
        Set<Variable> needed = new HashSet<>(Expressions.variables(key.key()));
        List<Clause.Let> early = new ArrayList<>();
        List<Clause.Let> late = new ArrayList<>();
        for (Clause.Let let : Lists.reverse(lets)) {
            if (needed.contains(let.variable()) || !Safety.isSafe(let.value())) {
                needed.addAll(Expressions.variables(let.value()));
                early.add(let);
            } else {
                late.add(let);
            }
        }
        return new LateProjection(Lists.reverse(early), Lists.reverse(late), key, count);
    }
}
