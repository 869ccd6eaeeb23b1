package org.flinkcypher.benchmark.data;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Queries over the tables of one folder, each in Cypher and in SQL that is tuned for DuckDB.
 *
 * @param resources the folder of their texts
 */
public record Questions(Path folder, Path graph, List<String> tables, String resources, List<String> names) {
    public static final List<String> OF_PAYMENTS = List.of(
            "takings",
            "near-the-record",
            "circle-in-two-days",
            "quick-relay",
            "fellow-customers",
            "downstream",
            "layering",
            "four-who-all-pay");

    public static final List<String> SUBGRAPHS = List.of(
            "forum-chain",
            "friend-chain",
            "post-star",
            "person-star",
            "reply-to-friend",
            "triangle-in-country",
            "friends-with-one-interest",
            "optional-reactions",
            "off-topic-replies",
            "open-wedges");

    public static Questions of(Payments payments) throws Exception {
        return new Questions(
                payments.folder(),
                payments.graph(),
                List.of("accounts", "transfers"),
                "payments/questions",
                OF_PAYMENTS);
    }

    public static Questions of(Social social) {
        return new Questions(
                social.folder(),
                social.graph(),
                Stream.of(SocialTable.values())
                        .filter(table -> !table.holdsNodes())
                        .map(SocialTable::tableName)
                        .toList(),
                "subgraphs",
                SUBGRAPHS);
    }

    public String cypher(String name) {
        return Resources.text(resources + "/" + name + ".cypher");
    }

    public String sql(String name) {
        return Resources.text(resources + "/" + name + ".sql");
    }

    public Path initialAnswer(String name) throws Exception {
        return Cached.make(folder.resolve("answers/" + name + ".initial.jsonl"), path -> {
            try (DuckDb db = new DuckDb()) {
                db.load(folder, tables);
                Files.write(path, db.query(sql(name)));
            }
        });
    }
}
