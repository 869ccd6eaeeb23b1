package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Moves a condition on a path's length into its pattern.
 *
 * <pre>
 * Before: MATCH p = (a)-[*]-&gt;(b) WHERE length(p) &lt;= 3
 * After:  MATCH p = (a)-[*1..3]-&gt;(b)
 * </pre>
 */
final class BoundLength implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        for (Pattern pattern : match.patterns()) {
            for (Pattern.Hop hop :
                    pattern.selector() == Pattern.Selector.ALL ? pattern.hops() : List.<Pattern.Hop>of()) {
                for (Expression test : surroundings.isBoundOnce(hop.variable()) ? conjuncts : List.<Expression>of()) {
                    Pattern.Length length = bounded(pattern, hop, test);
                    if (length != null) {
                        Expression rest = Expressions.and(conjuncts.stream()
                                .filter(other -> !other.equals(test))
                                .toList());
                        return Rule.splice(
                                clauses,
                                index,
                                index + 1,
                                List.of(match.withLength(hop, length).withWhere(rest)));
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Null unless the test leaves the hop some of its lengths, all of them short, and asks nothing else. */
    private static Pattern.@Nullable Length bounded(Pattern pattern, Pattern.Hop hop, Expression test) {
        Pattern.Length length = hop.length();
        if (length == null
                || !(test instanceof Operate e
                        && e.operation().isComparison()
                        && e.operation() != Operation.NOT_EQUAL
                        && e.operands().get(1) instanceof Literal literal
                        && literal.value() instanceof Long bound
                        && bound >= 0
                        && bound <= UnrollFixedLength.MOST_HOPS)) {
            return null;
        }
        Variable path = pattern.path();
        Expression measured = e.operands().get(0);
        boolean isLength = measured.equals(new Expression.Call("size", new Read(hop.variable())))
                || (path != null
                        && pattern.hops().size() == 1
                        && measured.equals(new Expression.Call("length", new Read(path))));
        int min = e.operation() == Operation.GREATER
                ? bound.intValue() + 1
                : e.operation().isGreater() || e.operation() == Operation.EQUAL ? bound.intValue() : 0;
        int max = e.operation() == Operation.LESS
                ? bound.intValue() - 1
                : e.operation().isGreater() ? length.max() : bound.intValue();
        Pattern.Length narrowed =
                new Pattern.Length(/* min= */ Math.max(min, length.min()), /* max= */ Math.min(max, length.max()));
        return isLength && narrowed.min() <= narrowed.max() ? narrowed : null;
    }
}
