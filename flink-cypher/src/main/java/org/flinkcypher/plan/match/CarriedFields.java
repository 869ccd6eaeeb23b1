package org.flinkcypher.plan.match;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.DerivedFields;
import org.flinkcypher.plan.rows.Rows;

/** A search can look nothing up. Where its filters read {@link DerivedFields}, each step brings a list of its node and those fields. */
final class CarriedFields {
    private final Node.SearchEdge edge;
    private final List<Operate> reads;

    CarriedFields(Node.SearchEdge edge, Iterable<Expression> filters) {
        this.edge = edge;
        reads = Streams.stream(filters)
                .flatMap(filter -> DerivedFields.readsIn(filter).stream())
                .distinct()
                .toList();
    }

    Rows withValues(Rows edges) {
        Expression node = new Read(edge.to());
        Stream<Expression> fields = reads.stream()
                .map(read -> Expressions.substitute(
                        read, Map.of(edge.node(), node, edge.relationship(), new Read(edge.id()))));
        return Searches.withValues(
                edges,
                edge,
                reads.isEmpty()
                        ? node
                        : new Operate(
                                Operation.LIST,
                                Stream.concat(Stream.of(node), fields).toList()));
    }

    /** A filter over such lists. */
    Expression readIn(Expression filter) {
        if (reads.contains(filter)) {
            return item(edge.node(), 1 + reads.indexOf(filter));
        }
        return !reads.isEmpty() && filter.equals(new Read(edge.node()))
                ? item(edge.node(), 0)
                : Expressions.mapChildren(filter, this::readIn);
    }

    /** What the search itself finds. */
    Node.Found listing(Node.Found found, Catalog catalog) {
        return reads.isEmpty()
                ? found
                : new Node.Found(
                        found.end(),
                        found.length(),
                        found.ids(),
                        found.relationships(),
                        catalog.fresh("nodes", Type.ANY));
    }

    /** The plain nodes of that. */
    Expression nodesOf(Node.Found listed, Catalog catalog) {
        if (reads.isEmpty()) {
            return new Read(listed.nodes());
        }
        Variable each = catalog.fresh("node", Type.ANY);
        return new Comprehension(each, new Read(listed.nodes()), Expression.TRUE, item(each, 0));
    }

    private static Expression item(Variable list, long index) {
        return new Operate(Operation.INDEX, new Read(list), new Literal(index));
    }
}
