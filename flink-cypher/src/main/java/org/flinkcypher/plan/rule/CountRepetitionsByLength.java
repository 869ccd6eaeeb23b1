package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;

/**
 * Takes the size of a group variable from its path, so that the list need not be made.
 *
 * <pre>
 * Before: MATCH p = ANY SHORTEST (a)-[ts]-&gt;+(b) RETURN size(ts)
 * After:  MATCH p = ANY SHORTEST (a)-[ts]-&gt;+(b) RETURN length(p)
 * </pre>
 */
final class CountRepetitionsByLength implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Traversal traversal
                && traversal.route().legs().size() == 1
                && traversal.route().legs().get(0).hops().size() == 1)) {
            return Optional.empty();
        }
        List<Expression> sizes = traversal.route().legs().get(0).lists().stream()
                .<Expression>map(list -> new Expression.Call("size", new Read(list)))
                .toList();
        int end = Rule.endOfRowWise(clauses, index + 1);
        List<Clause> later = clauses.subList(index + 1, end);
        List<Clause> measured = Clauses.mapExpressions(
                later,
                root -> Expressions.rewrite(
                        root,
                        part -> sizes.contains(part)
                                ? new Expression.Call("length", new Read(traversal.path()))
                                : part));
        return measured.equals(later) ? Optional.empty() : Rule.splice(clauses, index + 1, end, measured);
    }
}
