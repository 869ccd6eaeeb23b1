package org.flinkcypher.benchmark.data;

import static org.flinkcypher.benchmark.data.PaymentsTable.ACCOUNTS;
import static org.flinkcypher.benchmark.data.PaymentsTable.COMPANIES;
import static org.flinkcypher.benchmark.data.PaymentsTable.COMPANY_OWNS;
import static org.flinkcypher.benchmark.data.PaymentsTable.DEVICES;
import static org.flinkcypher.benchmark.data.PaymentsTable.GRANTS;
import static org.flinkcypher.benchmark.data.PaymentsTable.GROUPS;
import static org.flinkcypher.benchmark.data.PaymentsTable.GROUP_IN;
import static org.flinkcypher.benchmark.data.PaymentsTable.PEOPLE;
import static org.flinkcypher.benchmark.data.PaymentsTable.PERSON_HOLDS;
import static org.flinkcypher.benchmark.data.PaymentsTable.PERSON_IN;
import static org.flinkcypher.benchmark.data.PaymentsTable.TRANSFERS;
import static org.flinkcypher.benchmark.data.PaymentsTable.USES;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * Makes the lines of the payments graph. Twenty merchants take a quarter of the transfers, and the risk of one of them
 * changes every hour. Nearly half of the transfers stay in a neighbourhood of 40 accounts, so that there are cycles.
 */
final class PaymentsGenerator {
    private static final int MERCHANTS = 20;
    private static final int NEIGHBOURS = 40;
    private static final int RECENT_TRANSFERS = 5000;
    private static final long HISTORY = 30 * 24 * Payments.HOUR;

    /** The changes of one hour, but for that of a merchant. */
    private static final List<Mix> MIX = List.of(
            new Mix(TRANSFERS, 698, 30, 70),
            new Mix(ACCOUNTS, 10, 100, 5),
            new Mix(DEVICES, 5, 3, 2),
            new Mix(USES, 30, 0, 15),
            new Mix(PERSON_HOLDS, 8, 0, 4),
            new Mix(COMPANY_OWNS, 2, 2, 2),
            new Mix(PERSON_IN, 4, 0, 3),
            new Mix(GROUP_IN, 1, 0, 1),
            new Mix(GRANTS, 2, 0, 1));

    static final Set<PaymentsTable> CHANGING = MIX.stream().map(Mix::table).collect(Collectors.toUnmodifiableSet());

    private final Random random = new Random(1);
    private final ZipfDistribution merchants = new ZipfDistribution(new Well19937c(1), MERCHANTS, 1);
    private final int accounts;

    /** Each table's rows by their number, as they were last written. */
    private final ListMultimap<PaymentsTable, List<Object>> rows = ArrayListMultimap.create();

    /** The numbers of the rows that may still be updated or deleted. */
    private final Map<PaymentsTable, IntArrayList> live = new EnumMap<>(PaymentsTable.class);

    private long now;

    private record Mix(PaymentsTable table, int inserts, int updates, int deletes) {}

    private record Kind(PaymentsTable table, String op) {}

    record Change(PaymentsTable table, long time, String op, List<Object> row) {}

    PaymentsGenerator(int accounts) {
        this.accounts = accounts;
        for (PaymentsTable table : PaymentsTable.values()) {
            for (int left = table.rows(accounts); left > 0; left--) {
                now = Payments.START - 1 - (long) (random.nextDouble() * HISTORY);
                insert(table);
            }
        }
    }

    /** The initial graph, until the first changes are asked for. */
    List<List<Object>> rows(PaymentsTable table) {
        return rows.get(table);
    }

    /** The changes of the next hour, which has this number. The last one is at its end. */
    List<Change> changes(int hour) {
        List<Kind> kinds = new ArrayList<>();
        for (Mix mix : MIX) {
            kinds.addAll(Collections.nCopies(mix.inserts(), new Kind(mix.table(), "insert")));
            kinds.addAll(Collections.nCopies(mix.updates(), new Kind(mix.table(), "update")));
            kinds.addAll(Collections.nCopies(mix.deletes(), new Kind(mix.table(), "delete")));
        }
        Collections.shuffle(kinds, random);
        List<Change> changes = new ArrayList<>();
        now = Payments.START + hour * Payments.HOUR;
        for (Kind kind : kinds) {
            now += Payments.HOUR / Payments.CHANGES_AN_HOUR;
            changes.add(new Change(kind.table(), now, kind.op(), change(kind)));
        }
        now += Payments.HOUR / Payments.CHANGES_AN_HOUR;
        changes.add(new Change(ACCOUNTS, now, "update", row(ACCOUNTS, merchant())));
        return changes;
    }

    private List<Object> insert(PaymentsTable table) {
        int number = size(table);
        if (table != ACCOUNTS || number >= MERCHANTS) {
            live(table).add(number);
        }
        List<Object> row = row(table, number);
        rows.put(table, row);
        return row;
    }

    private List<Object> change(Kind kind) {
        PaymentsTable table = kind.table();
        if (kind.op().equals("insert")) {
            return insert(table);
        }
        IntArrayList numbers = live(table);
        // Half of the corrections and reversals concern a recent transfer.
        int reach = table == TRANSFERS && random.nextBoolean() ? RECENT_TRANSFERS : numbers.size();
        int place = numbers.size() - 1 - random.nextInt(Math.min(reach, numbers.size()));
        int number = numbers.get(place);
        List<Object> old = rows.get(table).get(number);
        if (kind.op().equals("delete")) {
            numbers.set(place, numbers.get(numbers.size() - 1));
            numbers.removeLast();
            return IntStream.range(0, old.size())
                    .mapToObj(column -> column == 0 ? old.get(0) : "")
                    .toList();
        }
        return table == TRANSFERS ? List.of(number, old.get(1), old.get(2), amount(), old.get(4)) : row(table, number);
    }

    private List<Object> row(PaymentsTable table, int number) {
        return switch (table) {
            case ACCOUNTS ->
                List.of(
                        account(number),
                        number < MERCHANTS ? "merchant" : number % 10 == 0 ? "business" : "personal",
                        random.nextInt(100),
                        number >= MERCHANTS && random.nextDouble() < 0.005);
            case DEVICES -> List.of("dev-" + number, oneOf("android", "ios", "web"));
            case PEOPLE -> List.of("p-" + number, country());
            case COMPANIES -> List.of("c-" + number, country());
            case GROUPS -> List.of("g-" + number);
            case TRANSFERS -> transfer(number);
            // A few devices are public terminals.
            case USES ->
                List.of(number, account(any(ACCOUNTS)), "dev-" + skewed(DEVICES, random.nextDouble() < 0.1 ? 4 : 1));
            case PERSON_HOLDS -> List.of(number, "p-" + any(PEOPLE), account(any(ACCOUNTS)));
            case COMPANY_HOLDS -> List.of(number, "c-" + any(COMPANIES), account(any(ACCOUNTS)));
            case PERSON_OWNS -> List.of(number, "p-" + any(PEOPLE), "c-" + skewed(COMPANIES, 2), share());
            case COMPANY_OWNS -> {
                // An owner is older than what it owns, so there are no cycles.
                int owned = random.nextInt(1, size(COMPANIES));
                yield List.of(number, "c-" + (int) (owned * random.nextDouble(0.3, 1)), "c-" + owned, share());
            }
            case PERSON_IN -> List.of(number, "p-" + any(PEOPLE), "g-" + any(GROUPS));
            case GROUP_IN -> {
                // Mostly towards the roots, with some cycles.
                int member = random.nextInt(1, size(GROUPS));
                int parent = random.nextDouble() < 0.9 ? random.nextInt(member) : any(GROUPS);
                yield List.of(number, "g-" + member, "g-" + (parent == member ? 0 : parent));
            }
            case GRANTS -> List.of(number, "g-" + any(GROUPS), account(any(ACCOUNTS)));
        };
    }

    private List<Object> transfer(int number) {
        while (true) {
            double draw = random.nextDouble();
            int payer = draw >= 0.25 && draw < 0.26 ? merchant() : customer();
            int payee = draw < 0.25 ? merchant() : draw >= 0.26 && draw < 0.7 ? neighbourOf(payer) : customer();
            if (payer != payee) {
                return List.of(number, account(payer), account(payee), amount(), now);
            }
        }
    }

    private int merchant() {
        return merchants.sample() - 1;
    }

    /** Busy customers lie scattered among the quiet ones. */
    private int customer() {
        if (random.nextBoolean()) {
            return random.nextInt(MERCHANTS, size(ACCOUNTS));
        }
        int customers = accounts - MERCHANTS;
        long rank = (long) (Math.pow(random.nextDouble(), 2) * customers);
        return MERCHANTS + (int) (rank * 7919 % customers);
    }

    private int neighbourOf(int account) {
        return Math.min(account - account % NEIGHBOURS + random.nextInt(NEIGHBOURS), size(ACCOUNTS) - 1);
    }

    private int amount() {
        return 1 + (int) Math.exp(3.7 + 1.5 * random.nextGaussian());
    }

    private int share() {
        return 1 + random.nextInt(100);
    }

    private String country() {
        return oneOf("DE", "FR", "GB", "US", "KY");
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private int any(PaymentsTable table) {
        return random.nextInt(size(table));
    }

    /** The higher the power, the more often one of the first rows. */
    private int skewed(PaymentsTable table, int power) {
        return (int) (Math.pow(random.nextDouble(), power) * size(table));
    }

    private int size(PaymentsTable table) {
        return rows.get(table).size();
    }

    private IntArrayList live(PaymentsTable table) {
        return live.computeIfAbsent(table, unused -> new IntArrayList());
    }

    private static String account(int number) {
        return "acct-" + HexFormat.of().toHexDigits(number, 6);
    }
}
