package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ENTITY;
import static org.flinkcypher.function.Accepts.KEYED;
import static org.flinkcypher.function.Accepts.NODE;
import static org.flinkcypher.function.Accepts.PATH;
import static org.flinkcypher.function.Accepts.RELATIONSHIP;

import java.util.List;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;

/** Functions of nodes, relationships, paths and maps. */
final class GraphFunctions {
    private GraphFunctions() {}

    static List<ScalarFunction> all() {
        Type strings = Type.listOf(Type.STRING);
        return List.of(
                new ScalarFunction("id", List.of(ENTITY), Type.INTEGER, a -> ((Entity) a[0]).id()),
                new ScalarFunction(
                        "elementId",
                        List.of(ENTITY),
                        Type.STRING,
                        a -> (a[0] instanceof NodeValue ? "n" : "r") + ((Entity) a[0]).id()),
                new ScalarFunction("labels", List.of(NODE), strings, a -> ((NodeValue) a[0]).labels()),
                new ScalarFunction("type", List.of(RELATIONSHIP), Type.STRING, a -> ((RelationshipValue) a[0]).type()),
                new ScalarFunction("properties", List.of(KEYED), Type.MAP, a -> Containers.entries(a[0])),
                new ScalarFunction(
                        "keys",
                        List.of(KEYED),
                        strings,
                        a -> Containers.entries(a[0]).keySet().stream()
                                .sorted(Ordering.ORDER)
                                .toList()),
                new ScalarFunction("startNode", List.of(RELATIONSHIP), Type.NODE, GraphFunctions::needsGraph),
                new ScalarFunction("endNode", List.of(RELATIONSHIP), Type.NODE, GraphFunctions::needsGraph),
                new ScalarFunction("nodes", List.of(PATH), Type.listOf(Type.NODE), a -> ((PathValue) a[0]).nodes()),
                new ScalarFunction(
                        "relationships",
                        List.of(PATH),
                        Type.listOf(Type.RELATIONSHIP),
                        a -> ((PathValue) a[0]).relationships()),
                new ScalarFunction("length", List.of(PATH), Type.INTEGER, a ->
                        (long) ((PathValue) a[0]).relationships().size()));
    }

    private static Object needsGraph(Object[] arguments) {
        throw new IllegalStateException("The planner replaces startNode() and endNode() by a look-up");
    }
}
