package org.flinkcypher.semantics;

import java.util.List;
import org.flinkcypher.ir.Clause;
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
}
