package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Reads a path's relationships from its hops, so that the path itself need not be built.
 *
 * <pre>
 * Before: MATCH p = (a)-[ts*]-&gt;(b) ... relationships(p)
 * After:  MATCH p = (a)-[ts*]-&gt;(b) ... ts
 * </pre>
 *
 * <p>The relationships and the nodes of a path of single hops become lists that are written out.
 */
final class NamePathParts implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        for (Pattern pattern : match.patterns()) {
            Variable path = pattern.path();
            boolean isOneList = pattern.isOneVariableLength();
            if (path != null
                    && pattern.hops().stream()
                            .allMatch(hop ->
                                    surroundings.isBoundOnce(hop.variable()) && (isOneList || hop.length() == null))
                    && !pattern.hops().isEmpty()) {
                List<Expression> hops = pattern.hops().stream()
                        .<Expression>map(hop -> new Read(hop.variable()))
                        .toList();
                Expression relationships = new Expression.Call("relationships", new Read(path));
                Expression nodes = new Expression.Call("nodes", new Read(path));
                List<Expression> stops = pattern.nodes().stream()
                        .<Expression>map(node -> new Read(node.variable()))
                        .toList();
                boolean writesOutNodes = !isOneList
                        && pattern.nodes().stream()
                                .allMatch(node -> node.variable().type().equals(Type.NODE));
                List<Clause> rest = Scopes.rewriteFrom(
                        clauses,
                        index,
                        part -> part.equals(nodes) && writesOutNodes
                                ? new Operate(Operation.LIST, stops)
                                : !part.equals(relationships)
                                        ? part
                                        : isOneList ? hops.get(0) : new Operate(Operation.LIST, hops));
                if (!rest.equals(clauses.subList(index, clauses.size()))) {
                    return Rule.splice(clauses, index, clauses.size(), rest);
                }
            }
        }
        return Optional.empty();
    }
}
