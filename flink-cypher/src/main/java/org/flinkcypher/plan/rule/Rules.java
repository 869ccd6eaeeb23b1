package org.flinkcypher.plan.rule;

import java.util.List;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.plan.logical.Variables;

/** Applies every rule to a query and to the queries nested in it. */
public final class Rules {
    private static final List<Rule> RULES = List.of(
            new MergeFilterIntoMatch(), new UnwindCollected(), new CountCollected(), new SearchAllForShortest());

    private final Rule.Surroundings surroundings;
    private final ReduceOverGraph reductions;

    private Rules(Query query, Variables variables) {
        surroundings = new Rule.Surroundings(Clauses.reads(query), variables);
        reductions = new ReduceOverGraph(query, variables);
    }

    public static Query apply(Query query, Variables variables) {
        Rules rules = new Rules(query, variables);
        List<Clause> clauses = Clauses.mapExpressions(
                rules.rewrite(query.clauses()), expression -> Expressions.rewrite(expression, rules::rewrite));
        return new Query(clauses, query.columns(), query.variableCount(), query.parameters(), query.positions());
    }

    private Expression rewrite(Expression expression) {
        if (expression instanceof Subquery e) {
            return new Subquery(e.kind(), rewrite(e.clauses()), e.result(), e.position());
        }
        return expression instanceof Reduce reduce ? reductions.apply(reduce) : expression;
    }

    private List<Clause> rewrite(List<Clause> original) {
        List<Clause> clauses = original.stream().map(this::rewriteNested).toList();
        for (Rule rule : RULES) {
            for (int index = 0; index < clauses.size(); index++) {
                clauses = rule.apply(clauses, index, surroundings).orElse(clauses);
            }
        }
        return clauses;
    }

    private Clause rewriteNested(Clause clause) {
        if (clause instanceof Clause.Call call) {
            return new Clause.Call(call.optional(), rewrite(call.body()), call.results());
        } else if (clause instanceof Clause.Union union) {
            List<Clause.Branch> branches = union.branches().stream()
                    .map(branch -> new Clause.Branch(rewrite(branch.clauses()), branch.results()))
                    .toList();
            return new Clause.Union(branches, union.results());
        }
        return clause;
    }
}
