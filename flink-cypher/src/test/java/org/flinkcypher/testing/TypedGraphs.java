package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Type;

/** Graphs whose tables have types and sizes: many people (P) in a few nested groups (G), who use and own devices (D). */
public final class TypedGraphs {
    public static final GraphSchema SCHEMA = new GraphSchema(List.of(
            table("p", Kind.NODES, "P", "", "", 100_000),
            table("g", Kind.NODES, "G", "", "", 100),
            table("d", Kind.NODES, "D", "", "", 80_000),
            table("pg", Kind.RELATIONSHIPS, "R", "p", "g", 100_000),
            table("gg", Kind.RELATIONSHIPS, "R", "g", "g", 150),
            table("uses", Kind.RELATIONSHIPS, "U", "p", "d", 120_000),
            table("owner", Kind.RELATIONSHIPS, "O", "d", "p", 80_000)));

    private static final int PEOPLE = 12;
    private static final int GROUPS = 5;
    private static final int FIRST_DEVICE = 20;
    private static final int DEVICES = 4;

    private TypedGraphs() {}

    public static List<TestGraph> history(Dice dice) {
        TestGraph graph = new TestGraph(SCHEMA);
        List<TestGraph> history = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 6; i++) {
                long person = dice.below(PEOPLE);
                long group = (long) PEOPLE + dice.below(GROUPS);
                long device = (long) FIRST_DEVICE + dice.below(DEVICES);
                graph.putNode("p", person, List.of("P"), properties(person, dice));
                graph.putNode("g", group, List.of("G"), properties(group, dice));
                graph.putNode("d", device, List.of("D"), properties(device, dice));
                graph.putRelationship("pg", 100 + dice.below(PEOPLE), "R", person, group, properties(0, dice));
                graph.putRelationship(
                        "gg", 200 + dice.below(GROUPS), "R", group, PEOPLE + dice.below(GROUPS), properties(0, dice));
                graph.putRelationship("uses", 300 + dice.below(9), "U", dice.below(5), device, properties(0, dice));
                graph.putRelationship(
                        "owner", 400 + dice.below(DEVICES), "O", device, dice.below(5), properties(0, dice));
            }
            history.add(graph.copy());
        }
        return history;
    }

    private static Map<String, Object> properties(long id, Dice dice) {
        if (dice.percent(25)) {
            return Map.of("id", id);
        }
        long v = dice.pick(1L, 1L, 2L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);
        return Map.of("id", id, "v", v, "kind", v == -1 ? "plain" : "hub");
    }

    private static TableSchema table(String name, Kind kind, String label, String from, String to, long rows) {
        return new TableSchema(
                name,
                kind,
                List.of(label),
                false,
                Map.of("id", Type.INTEGER, "v", Type.INTEGER, "kind", Type.STRING),
                false,
                from,
                to,
                true,
                rows);
    }
}
