package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/** Plans {@code UNION ALL}. */
final class Unions {
    private Unions() {}

    static Rows plan(ClausePlanner planner, Rows input, Clause.Union union, Demand demand) {
        List<Rows> branches = new ArrayList<>();
        for (Clause.Branch branch : union.branches()) {
            Rows rows = planner.plan(input, branch.clauses(), Demand.of(demand.use(), branch.results()));
            for (int i = 0; i < union.results().size(); i++) {
                rows = planner.expressions()
                        .let(
                                rows,
                                union.results().get(i),
                                new Read(branch.results().get(i)));
            }
            branches.add(rows);
        }
        // A rule may have given the branches the same variables.
        planner.dependencies()
                .forget(union.results().stream()
                        .filter(result -> !input.has(result))
                        .toList());
        boolean ordered = branches.stream().allMatch(rows -> rows.order().singleRow())
                || branches.stream()
                        .anyMatch(rows ->
                                !rows.order().keys().isEmpty() && !rows.order().loose());
        List<Variable> outputs = Stream.concat(input.outerVariables().stream(), union.results().stream())
                .toList();
        return oneAfterAnother(input, branches, outputs, !ordered);
    }

    /** Gives all branches the same sort keys: the branch's number, then each one's own keys, which are null in the others. */
    private static Rows oneAfterAnother(Rows input, List<Rows> branches, List<Variable> outputs, boolean loose) {
        Variable number = input.catalog().fresh("branch", Type.INTEGER);
        List<Node.SortKey> order = new ArrayList<>(List.of(new Node.SortKey(number, false)));
        List<Map<Variable, Expression>> values = new ArrayList<>();
        for (Rows branch : branches) {
            Map<Variable, Expression> own = new LinkedHashMap<>(Map.of(number, new Literal((long) values.size())));
            for (Node.SortKey key : branch.order().keys()) {
                Variable copy = input.catalog().fresh("", Type.ANY);
                own.put(copy, new Read(key.variable()));
                order.add(new Node.SortKey(copy, key.descending()));
            }
            values.add(own);
        }
        values.forEach(own -> order.forEach(key -> own.putIfAbsent(key.variable(), Expression.NULL)));
        List<Plan> plans = IntStream.range(0, branches.size())
                .mapToObj(i -> branches.get(i).plan().project(values.get(i)))
                .toList();
        return input.with(Plan.union(
                        plans,
                        Stream.concat(outputs.stream(), order.stream().map(Node.SortKey::variable))
                                .toList()))
                .with(new Rows.Order(order, loose, false));
    }
}
