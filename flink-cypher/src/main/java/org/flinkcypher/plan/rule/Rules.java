package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.rows.Target;
import org.jspecify.annotations.Nullable;

/** Applies rules to a query, and to the queries nested in it, until none is left that applies. */
public final class Rules {
    private static final List<ExpressionRule> EXPRESSION_RULES = List.of(
            new CompareFlag(),
            new ReadThroughComprehension(),
            new QuantifyOverPath(),
            new UnrollListLiteral(),
            new SeparateStepTests(),
            new TrustTypes(),
            new ShrinkSubqueryList());
    private static final List<Rule> RULES = List.of(
            new FilterBeforeUnrelatedClause(),
            new FilterIntoMatch(),
            new FilterIntoCall(),
            new DropUnreadValue(),
            new InlineAggregated(),
            new MatchRepeatedHops(),
            new CountRepetitionsByLength(),
            new SelectByLength(),
            new AggregateOncePerNode(),
            new MergeMatches(),
            new EquateNodes(),
            new BindYieldedNode(),
            new NamePathParts(),
            new DistributeOverHops(),
            new EndsOfSimplePaths(),
            new ExemptEnds(),
            new BoundLength(),
            new SplitByLength(),
            new UnrollFixedLength(),
            new PruneByReduce(),
            new PruneBySum(),
            new UnwindCollected(),
            new ShrinkCollected(),
            new FilterCollectedRows(),
            new BoundCollected(),
            new AggregateBeforeCarrying(),
            new AggregateEachBranch(),
            new AggregateByComponent(),
            new WalkBesideHop(),
            new ShortestAmongAll(),
            new SearchAllForShortest(),
            new ProjectAfterLimit());

    /** These cost a single answer more than they save it. */
    private static final List<Rule> CONTINUOUS_RULES = List.of(
            new TestBeforeJoining(),
            new CountBeforeComparing(),
            new CallAfterAggregate(),
            new AggregateInTwoSteps(),
            new SplitByCase());

    private final List<Rule> rules;
    private final Surroundings surroundings;
    /** A rule changes what the surroundings know, so a pass ends with the first that applies. */
    private boolean hasApplied;

    private Rules(List<Rule> rules, Surroundings surroundings) {
        this.rules = rules;
        this.surroundings = surroundings;
    }

    /** @param propertyTypes gives the type that the schema guarantees for a property, or null for any other expression */
    public static Query apply(
            Query query, Target target, Variables variables, Function<Expression, @Nullable Type> propertyTypes) {
        ReduceOverGraph reductions = new ReduceOverGraph(query, variables);
        Query plain =
                rewriteExpressions(query, part -> part instanceof Reduce reduce ? reductions.apply(reduce) : part);
        return apply(
                plain,
                EXPRESSION_RULES,
                target.continuous()
                        ? Stream.concat(RULES.stream(), CONTINUOUS_RULES.stream())
                                .toList()
                        : RULES,
                each -> new Surroundings(each, variables, target.tables(), propertyTypes));
    }

    static Query apply(
            Query query,
            List<ExpressionRule> expressionRules,
            List<Rule> rules,
            Function<Query, Surroundings> surroundings) {
        Query current = query;
        while (true) {
            Surroundings before = surroundings.apply(current);
            Query simple = rewriteExpressions(current, part -> simplified(part, expressionRules, before));
            Rules pass = new Rules(rules, surroundings.apply(simple));
            current = rewriteExpressions(
                    simple.withClauses(pass.rewrite(simple.clauses())),
                    part -> part instanceof Subquery e
                            ? new Subquery(e.kind(), pass.rewrite(e.clauses()), e.result(), e.position())
                            : part);
            if (!pass.hasApplied) {
                return current;
            }
        }
    }

    private static Expression simplified(Expression written, List<ExpressionRule> rules, Surroundings surroundings) {
        Expression expression = Constants.folded(written);
        for (ExpressionRule rule : rules) {
            Expression simpler = rule.apply(expression, surroundings);
            if (simpler != expression) {
                return Expressions.rewrite(simpler, part -> simplified(part, rules, surroundings));
            }
        }
        return expression;
    }

    private static Query rewriteExpressions(Query query, UnaryOperator<Expression> change) {
        return query.withClauses(
                Clauses.mapExpressions(query.clauses(), expression -> Expressions.rewrite(expression, change)));
    }

    private List<Clause> rewrite(List<Clause> original) {
        List<Clause> clauses = original.stream().map(this::rewriteNested).toList();
        for (Rule rule : rules) {
            for (int index = 0; index < clauses.size() && !hasApplied; index++) {
                Optional<List<Clause>> rewritten = rule.apply(clauses, index, surroundings);
                hasApplied = rewritten.isPresent();
                clauses = rewritten.orElse(clauses);
            }
        }
        return clauses;
    }

    private Clause rewriteNested(Clause clause) {
        if (clause instanceof Clause.Call call) {
            return new Clause.Call(call.optional(), rewrite(call.body()), call.results());
        } else if (clause instanceof Clause.Union union) {
            return new Clause.Union(
                    union.branches().stream()
                            .map(branch -> new Clause.Branch(rewrite(branch.clauses()), branch.results()))
                            .toList(),
                    union.results());
        }
        return clause;
    }
}
