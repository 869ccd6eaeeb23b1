package org.flinkcypher.benchmark.data;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.apache.commons.math3.random.MersenneTwister;

/**
 * Ten random FOLLOWS a person, and one hub in 200 with 500 to 5,000 followers. Hubs do not grow with the people, so
 * edges grow linearly. Of the changes, 80% are new FOLLOWS and 20% deletions.
 */
final class FollowsGenerator {
    private static final int CITIES = 1000;
    private static final int STATES = 100;
    private static final int COUNTRIES = 3;
    private static final int INTERESTS = 41;
    private static final double DELETIONS = 0.2;
    private static final double TO_A_HUB = 0.58;

    private final Path folder;
    private final int people;
    private final MersenneTwister twister = new MersenneTwister(new int[] {1});
    private final LongHashSet edges = new LongHashSet();
    private final LongArrayList live = new LongArrayList();
    private final int[] hubs;

    FollowsGenerator(Path folder, int people) {
        this.folder = folder;
        this.people = people;
        hubs = new int[Math.max(1, people / 200)];
    }

    void write(int changes) throws IOException {
        writeNodes();
        writeFollows();
        writeChanges(changes);
        String graph = Resources.text("follows/graph.yaml");
        String changing = graph + "    key: [src, dst]\n    time: time\n    op: op\n";
        Files.writeString(folder.resolve("graph.yaml"), graph + "    source: follows.csv\n");
        Files.writeString(folder.resolve(Replay.STREAM), changing + "    source: [follows.csv, follows_changes.csv]\n");
        Files.writeString(folder.resolve(Replay.LOAD_ONLY), changing + "    source: [follows.csv, first_change.csv]\n");
    }

    private void writeNodes() throws IOException {
        table(
                "person",
                "id,name,gender,age",
                people,
                p -> List.of(p, "Person " + p, pick(2) == 1 ? "female" : "male", 21 + pick(35)));
        table("interest", "id,interest", INTERESTS, i -> List.of(i, "Interest " + i));
        table("country", "id,country", COUNTRIES, c -> List.of(c, "Country " + c));
        table("state", "id,state,country", STATES, s -> List.of(s, "State " + s, "Country " + (s % COUNTRIES + 1)));
        table(
                "city",
                "id,city,state,country",
                CITIES,
                c -> List.of(
                        c, "City " + c, "State " + (c % STATES + 1), "Country " + ((c % STATES + 1) % COUNTRIES + 1)));
        table("state_in", "src,dst", STATES, s -> List.of(s, s % COUNTRIES + 1));
        table("city_in", "src,dst", CITIES, c -> List.of(c, c % STATES + 1));
        table("lives_in", "src,dst", people, p -> List.of(p, pick(CITIES)));
        try (CsvFile out = new CsvFile(folder.resolve("has_interest.csv"), "src,dst")) {
            for (int person = 1; person <= people; person++) {
                SortedSet<Integer> interests = new TreeSet<>();
                for (int left = pick(6) - 1; left > 0; left--) {
                    interests.add(pick(INTERESTS));
                }
                for (int interest : interests) {
                    out.row(person, interest);
                }
            }
        }
    }

    private void table(String name, String header, int rows, IntFunction<List<?>> row) throws IOException {
        try (CsvFile out = new CsvFile(folder.resolve(name + ".csv"), header)) {
            for (int id = 1; id <= rows; id++) {
                out.row(row.apply(id).toArray());
            }
        }
    }

    private void writeFollows() throws IOException {
        Arrays.setAll(hubs, unused -> pick(people));
        for (int i = 0; i < 10 * people; i++) {
            edges.add(edge(pick(people), pick(people)));
        }
        int largest = Math.min(5000, people / 2);
        for (int hub : hubs) {
            for (int left = largest / 10 + pick(largest * 9 / 10); left > 0; left--) {
                edges.add(edge(pick(people), hub));
            }
        }
        long[] sorted = Arrays.stream(edges.toArray())
                .filter(edge -> source(edge) != target(edge))
                .sorted()
                .toArray();
        double[] ranks = new double[sorted.length];
        Arrays.setAll(ranks, unused -> random());
        try (CsvFile out = new CsvFile(folder.resolve("follows.csv"), "src,dst")) {
            for (int index : IndirectSort.mergesort(0, sorted.length, (a, b) -> Double.compare(ranks[a], ranks[b]))) {
                live.add(sorted[index]);
                out.row(source(sorted[index]), target(sorted[index]));
            }
        }
    }

    private void writeChanges(int changes) throws IOException {
        try (CsvFile out = new CsvFile(folder.resolve("follows_changes.csv"), "time,op,src,dst");
                CsvFile first = new CsvFile(folder.resolve("first_change.csv"), "time,op,src,dst")) {
            for (int time = 1; time <= changes; time++) {
                boolean deletes = random() < DELETIONS;
                long edge = deletes ? deleteEdge() : insertEdge();
                for (CsvFile file : time == 1 ? List.of(out, first) : List.of(out)) {
                    file.row(time, deletes ? "delete" : "insert", source(edge), target(edge));
                }
            }
        }
    }

    private long deleteEdge() {
        int at = pick(live.size()) - 1;
        long edge = live.set(at, live.get(live.size() - 1));
        live.removeLast();
        edges.remove(edge);
        return edge;
    }

    private long insertEdge() {
        while (true) {
            int target = random() < TO_A_HUB ? hubs[pick(hubs.length) - 1] : pick(people);
            long edge = edge(pick(people), target);
            if (source(edge) != target && edges.add(edge)) {
                live.add(edge);
                return edge;
            }
        }
    }

    /** From 1 to n. */
    private int pick(int n) {
        return 1 + (int) (random() * n);
    }

    /** 53 random bits, taken as Python takes them, so that a script can make the same graph. */
    private double random() {
        long high = Integer.toUnsignedLong(twister.nextInt()) >>> 5;
        long low = Integer.toUnsignedLong(twister.nextInt()) >>> 6;
        return (high << 26 | low) * 0x1p-53;
    }

    private static long edge(int source, int target) {
        return (long) source << 32 | target;
    }

    private static int source(long edge) {
        return (int) (edge >>> 32);
    }

    private static int target(long edge) {
        return (int) edge;
    }
}
