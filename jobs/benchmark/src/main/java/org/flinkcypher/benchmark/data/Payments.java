package org.flinkcypher.benchmark.data;

import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The payments graph: accounts with text keys, their transfers, devices and owners, and 1,000 changes in each hour. A
 * transfer that comes as a change is retained for a third of the hours.
 */
public record Payments(Path folder, int accounts, int hours) {
    public static final String EVERY = "1h";
    public static final int CHANGES_AN_HOUR = 1000;

    /** A query that keeps next to nothing. */
    public static final String COUNT_GROUPS = "MATCH (g:Group) RETURN count(g) AS n";

    static final long HOUR = 3_600_000;

    /** The start of 2026, when the history ends and the changes begin. */
    static final long START = 1_767_225_600_000L;

    private static final int LEAST_ACCOUNTS = 200;
    private static final int LEAST_HOURS = 3;

    public static Payments in(Path data, int accounts, int hours) throws Exception {
        int length = Math.max(LEAST_HOURS, hours);
        Path folder = data.resolve("payments-" + accounts + "-" + length);
        return new Payments(
                Cached.make(folder, path -> new Payments(path, accounts, length).write()), accounts, length);
    }

    public static Payments smallest(Path data) throws Exception {
        return in(data, LEAST_ACCOUNTS, LEAST_HOURS);
    }

    public Replay replay() {
        return Replay.in(folder, (long) hours * CHANGES_AN_HOUR);
    }

    /** The initial graph, whose changing tables follow folders without any rows. */
    public Path followed() {
        return folder.resolve("followed.yaml");
    }

    /** The keys of a thousand accounts, or of all if there are fewer, drawn evenly. */
    public List<String> someAccounts() throws IOException {
        List<String> keys = Files.readAllLines(folder.resolve("accounts.csv")).stream()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(keys, new Random(1));
        return keys.subList(0, Math.min(1000, keys.size()));
    }

    /** The initial graph alone. */
    Path graph() throws Exception {
        return Cached.make(folder.resolve("graph.yaml"), path -> Files.writeString(path, definition(stem -> "")));
    }

    /** The answer to some SQL over the accounts and transfers of the last snapshot. */
    public Path finalAnswer(String name, String sql) throws Exception {
        return Cached.make(folder.resolve("answers/" + name + ".final.jsonl"), path -> {
            try (DuckDb db = new DuckDb()) {
                load(db);
                applyChanges(db);
                db.execute(
                        "DELETE FROM transfers WHERE src NOT IN (SELECT id FROM accounts) OR dst NOT IN (SELECT id FROM accounts)");
                Files.write(path, db.query(sql));
            }
        });
    }

    /** The answer to {@link #COUNT_GROUPS}. */
    public Path groupCount() {
        return folder.resolve("group-count.jsonl");
    }

    /** Loads the initial graph, in which no relationship lacks an end. */
    void load(DuckDb db) throws SQLException {
        for (PaymentsTable table : PaymentsTable.values()) {
            db.load(table.stem(), folder.resolve(table.stem() + ".csv"));
        }
    }

    /** Brings the loaded tables to the last snapshot. Relationships stay even where an end has gone. */
    void applyChanges(DuckDb db) throws SQLException {
        for (PaymentsTable table : PaymentsGenerator.CHANGING) {
            db.apply(table.stem(), folder.resolve("changes/" + table.stem() + ".csv"), "id");
            if (table == PaymentsTable.TRANSFERS) {
                long expired = START + (hours - retainedHours()) * HOUR;
                db.execute("DELETE FROM transfers WHERE id IN (SELECT id FROM latest WHERE time <= " + expired + ")");
            }
        }
    }

    private int retainedHours() {
        return hours / 3;
    }

    private void write() throws IOException {
        PaymentsGenerator generator = new PaymentsGenerator(accounts);
        for (PaymentsTable table : PaymentsTable.values()) {
            try (CsvFile out = new CsvFile(folder.resolve(table.stem() + ".csv"), table.header())) {
                for (List<Object> row : generator.rows(table)) {
                    out.row(row.toArray());
                }
            }
        }
        Answer.ofRow(Map.of("n", PaymentsTable.GROUPS.rows(accounts))).write(groupCount());
        writeChanges(generator);
        Files.writeString(replay().stream(), definition(stem -> "changes/" + stem + ".csv"));
        Files.writeString(replay().loadOnly(), definition(stem -> "first-changes/" + stem + ".csv"));
        Files.writeString(followed(), definition(stem -> "{path: incoming/" + stem + ", follow: true}"));
    }

    private void writeChanges(PaymentsGenerator generator) throws IOException {
        try (Closer files = Closer.create()) {
            Map<PaymentsTable, CsvFile> all = new EnumMap<>(PaymentsTable.class);
            Map<PaymentsTable, CsvFile> firsts = new EnumMap<>(PaymentsTable.class);
            for (PaymentsTable table : PaymentsGenerator.CHANGING) {
                all.put(table, files.register(changeFile(table, "changes/%s.csv")));
                firsts.put(table, files.register(changeFile(table, "first-changes/%s.csv")));
                files.register(changeFile(table, "incoming/%s/none.csv"));
            }
            for (int hour = 0; hour < hours; hour++) {
                for (PaymentsGenerator.Change change : generator.changes(hour)) {
                    Object[] cells = Iterables.toArray(
                            Iterables.concat(List.of(change.time(), change.op()), change.row()), Object.class);
                    Objects.requireNonNull(all.get(change.table())).row(cells);
                    CsvFile first = firsts.remove(change.table());
                    if (first != null) {
                        first.row(cells);
                    }
                }
            }
        }
    }

    private CsvFile changeFile(PaymentsTable table, String name) throws IOException {
        return new CsvFile(folder.resolve(name.formatted(table.stem())), "time,op," + table.header());
    }

    /** @param changes gives the second source of a changing table, or nothing */
    private String definition(Function<String, String> changes) {
        Map<Boolean, String> entries = Arrays.stream(PaymentsTable.values())
                .collect(Collectors.partitioningBy(
                        PaymentsTable::holdsNodes,
                        Collectors.mapping(table -> entry(table, changes), Collectors.joining())));
        return "nodes:\n" + entries.get(true) + "relationships:\n" + entries.get(false);
    }

    private String entry(PaymentsTable table, Function<String, String> changes) {
        boolean isChanging = PaymentsGenerator.CHANGING.contains(table)
                && !changes.apply(table.stem()).isEmpty();
        String source = isChanging
                ? "[" + table.stem() + ".csv, " + changes.apply(table.stem()) + "], time: time, op: op"
                : table.stem() + ".csv";
        String retain = isChanging && table == PaymentsTable.TRANSFERS ? ", retain: " + retainedHours() + "h" : "";
        return "  - {" + table.identity() + ", key: id, source: " + source + retain + "}\n";
    }
}
