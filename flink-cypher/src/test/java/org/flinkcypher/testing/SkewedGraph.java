package org.flinkcypher.testing;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;

/** Accounts, and transfers of which a quarter lead to a few shops. Each step changes some of both. */
public final class SkewedGraph {
    public static final int CHANGES_IN_A_STEP = 100;

    private static final int SHOPS = 2;
    private static final int TRANSFERS_FOR_EACH_ACCOUNT = 4;

    /** As a topic gives it: with no count of rows. */
    public static final GraphSchema SCHEMA = new GraphSchema(List.of(
            new TableSchema(
                    "Account",
                    TableSchema.Kind.NODES,
                    List.of("Account"),
                    false,
                    new TreeMap<>(Map.of(
                            "id",
                            Type.INTEGER,
                            "shop",
                            Type.BOOLEAN,
                            "flagged",
                            Type.BOOLEAN,
                            "risk",
                            Type.INTEGER,
                            "kind",
                            Type.STRING)),
                    false,
                    "",
                    "",
                    true,
                    -1),
            new TableSchema(
                    "T",
                    TableSchema.Kind.RELATIONSHIPS,
                    List.of("T"),
                    false,
                    new TreeMap<>(Map.of("amount", Type.INTEGER, "at", Type.INTEGER)),
                    false,
                    "Account",
                    "Account",
                    true,
                    -1)));

    private final Dice dice = new Dice(1);
    private final TestGraph graph = new TestGraph(SCHEMA);
    private final int accounts;
    private long oldest;
    private long next;

    public SkewedGraph(int accounts) {
        this.accounts = accounts;
        next = accounts;
        oldest = accounts;
        for (int account = 0; account < accounts; account++) {
            putAccount(account);
        }
        for (int i = 0; i < TRANSFERS_FOR_EACH_ACCOUNT * accounts; i++) {
            addTransfer();
        }
    }

    public TestGraph snapshot() {
        return graph.copy();
    }

    /** The oldest transfers give way to new ones, and some customers change. */
    public void step() {
        for (int i = 0; i < CHANGES_IN_A_STEP / 10; i++) {
            putAccount(customer());
        }
        for (int i = 0; i < CHANGES_IN_A_STEP * 9 / 20; i++) {
            addTransfer();
            graph.delete("T", oldest++);
        }
    }

    private void putAccount(long id) {
        graph.putNode(
                "Account",
                id,
                List.of("Account"),
                Map.of(
                        "id",
                        id,
                        "shop",
                        id < SHOPS,
                        "kind",
                        id < SHOPS ? "shop" : "customer",
                        "flagged",
                        id >= SHOPS && id % 20 == 0,
                        "risk",
                        (long) dice.below(100)));
    }

    private void addTransfer() {
        graph.putRelationship(
                "T",
                next,
                "T",
                customer(),
                dice.percent(25) ? dice.below(SHOPS) : customer(),
                Map.of("amount", (long) dice.below(1000), "at", next));
        next++;
    }

    private int customer() {
        return dice.between(SHOPS, accounts - 1);
    }
}
