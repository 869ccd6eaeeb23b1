package org.flinkcypher.benchmark.data;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A hundred queries over the payments graph, as files, with their right answers: ten shapes with ten settings each. */
public record Rules(Path folder) {
    private static final List<String> SHAPES = List.of(
            "large-transfers",
            "passed-on",
            "large-then-later",
            "shared-device",
            "paid-by-country",
            "not-paid-back",
            "round-trip",
            "pays-flagged",
            "between-countries",
            "company-to-device");
    private static final int SETTINGS = 10;
    public static final int COUNT = SHAPES.size() * SETTINGS;

    public static Rules on(Payments payments) throws Exception {
        return new Rules(Cached.make(payments.folder().resolve("rules"), path -> new Rules(path).write(payments)));
    }

    /** Texts by name. */
    public static Map<String, String> first(int count) {
        return IntStream.range(0, count)
                .boxed()
                .collect(ImmutableMap.toImmutableMap(Rules::name, rule -> text(rule, ".cypher")));
    }

    /** Those of the command line that name all the files. */
    public List<String> arguments() {
        return Stream.concat(
                        Stream.of("-f"),
                        IntStream.range(0, COUNT).mapToObj(rule -> file(rule).toString()))
                .toList();
    }

    /** The rows of all rules, each with its rule's name as {@code query}. */
    public Path initialAnswer() {
        return folder.resolve("initial.jsonl");
    }

    public Path finalAnswer() {
        return folder.resolve("final.jsonl");
    }

    private void write(Payments payments) throws IOException, SQLException {
        Files.createDirectories(folder);
        for (int rule = 0; rule < COUNT; rule++) {
            Files.writeString(file(rule), text(rule, ".cypher"));
        }
        try (DuckDb db = new DuckDb()) {
            payments.load(db);
            Files.write(initialAnswer(), answers(db));
            payments.applyChanges(db);
            Files.write(finalAnswer(), answers(db));
        }
    }

    private static List<String> answers(DuckDb db) throws IOException, SQLException {
        db.execute(Resources.text("payments/visible-transfers.sql"));
        List<String> rows = new ArrayList<>();
        for (int rule = 0; rule < COUNT; rule++) {
            rows.addAll(db.query("SELECT '" + name(rule) + "' AS query, * FROM (" + text(rule, ".sql") + ")"));
        }
        return rows;
    }

    private Path file(int rule) {
        return folder.resolve(name(rule) + ".cypher");
    }

    private static String name(int rule) {
        return SHAPES.get(rule / SETTINGS) + "-" + rule % SETTINGS;
    }

    /** Settings are written into the text, as they would be in rules that different people wrote. */
    private static String text(int rule, String extension) {
        int setting = rule % SETTINGS;
        return Resources.text("payments/rules/" + SHAPES.get(rule / SETTINGS) + extension)
                .replace("$risk", Integer.toString(90 + setting))
                .replace("$large", Integer.toString(2000 + 300 * setting));
    }
}
