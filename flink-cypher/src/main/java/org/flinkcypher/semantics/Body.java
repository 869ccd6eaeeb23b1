package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;

/** A bound query or subquery. It has no columns where it has no {@code RETURN}. */
record Body(List<Clause> clauses, List<Query.Column> columns) {
    List<String> names() {
        return columns.stream().map(Query.Column::name).toList();
    }

    Variable column(String name) {
        return columns.get(names().indexOf(name)).variable();
    }

    /** One clause that runs this for each row of a scope. A result is a variable of its own, so that OPTIONAL CALL can leave it null. */
    Body asCall(boolean optional, Scope scope, SymbolTable symbols, ParserRuleContext place) {
        List<Clause> inner = new ArrayList<>(clauses);
        Set<Variable> taken = new HashSet<>(scope.own().values());
        taken.addAll(scope.outer().values());
        List<Query.Column> results = new ArrayList<>();
        for (Query.Column column : columns) {
            Variable result = column.variable();
            if (!taken.add(result)) {
                result = symbols.variable(column.name(), result.type(), place);
                inner.add(new Clause.Let(result, new Expression.Read(column.variable())));
            }
            results.add(new Query.Column(column.name(), result));
        }
        return new Body(
                List.of(new Clause.Call(
                        optional,
                        List.copyOf(inner),
                        results.stream().map(Query.Column::variable).toList())),
                List.copyOf(results));
    }
}
