package org.flinkcypher.semantics;

import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;

/**
 * One path pattern as it is written, in the query's own variables.
 *
 * @param paths the names that it is given
 * @param conditions what is written inside it, apart from its repeated legs
 */
record Chain(
        List<Variable> paths,
        Clause.Selection selection,
        boolean acyclic,
        List<Pattern.Node> stops,
        List<GeneralPath.Leg> legs,
        List<Expression> conditions,
        ParserRuleContext place) {
    boolean isSelective() {
        return selection.kind() != Clause.Selection.Kind.ALL;
    }

    /** Lists that hold all its relationships between them. */
    List<Expression> relationships() {
        return legs.stream()
                .flatMap(leg -> leg.times() == null
                        ? Stream.<Expression>of(new Operate(
                                Operation.LIST, new Read(leg.hops().get(0).variable())))
                        : leg.lists().stream().skip(leg.nodes().size()).map(Read::new))
                .toList();
    }
}
