package org.flinkcypher.plan.physical;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.ClockSpec;
import org.flinkcypher.operator.HeldForSpec;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.TimedValueSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.physical.StepList.Inlet;

/** Compiles the operators whose output changes with the time. Each takes a shuffle, since the first stage has no clock. */
record ClockCompiler(PlanCompiler compiler, Plan plan) {
    Flow clock(Node.Clock clock) {
        List<Variable> columns = ReadVariables.concat(compiler.passed(plan), List.of(clock.deadline()));
        return add(
                new ClockSpec(columns.size(), clock.offset(), clock.every()),
                columns,
                List.of(columns.size() - 1),
                new Dataflow.Label("Clock", "", "rows whose deadline has not passed"),
                List.of(clock.reading()));
    }

    Flow timed(Node.TimedValue timed) {
        List<Variable> columns = ReadVariables.concat(timed.operands(), compiler.passed(plan)).stream()
                .distinct()
                .toList();
        Map<Variable, Expression> layout = new HashMap<>(Map.of(timed.now(), new Read(Layout.column(columns.size()))));
        columns.forEach(column -> layout.put(column, new Read(Layout.column(columns.indexOf(column)))));
        // Rows with no operand are spread by their first column.
        List<Integer> operands = IntStream.range(
                        0, Math.min(columns.size(), Math.max(1, timed.operands().size())))
                .boxed()
                .toList();
        TimedValueSpec spec = new TimedValueSpec(
                columns.size(),
                operands,
                Expressions.substitute(timed.expression(), layout),
                Expressions.substitute(timed.probe(), layout),
                Expressions.substitute(timed.flipsOnly(), layout),
                timed.every());
        return add(
                spec,
                columns,
                operands,
                new Dataflow.Label("Clock", timed.details(), "rows whose value can still change"),
                List.of(timed.value(), timed.failure()));
    }

    Flow held(Node.HeldFor held) {
        List<Variable> keys = held.keys();
        return add(
                new HeldForSpec(keys.size(), held.millis(), held.every()),
                keys,
                IntStream.range(0, keys.size()).boxed().toList(),
                new Dataflow.Label(
                        "HeldFor",
                        held.millis() + " ms, by " + ExpressionText.names(keys),
                        "each match, and since when it has held"),
                List.of());
    }

    private Flow add(
            OperatorSpec spec,
            List<Variable> columns,
            List<Integer> route,
            Dataflow.Label label,
            List<Variable> added) {
        Inlet input = new Inlet(compiler.arranged(plan.input(), columns), Exchange.byIdentity(route));
        return new Flow(
                compiler.steps().add(spec, List.of(input), label),
                ReadVariables.concat(columns, added),
                Set.of(),
                new Flow.Traits(true, true, false, true));
    }
}
