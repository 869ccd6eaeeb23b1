package org.flinkcypher.benchmark.data;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The LDBC-shaped graph, its changes, and parameters for the complex queries IC1 to IC14. */
public record Social(Path folder, int people, int changes) {
    public static final List<String> QUERIES =
            IntStream.rangeClosed(1, 14).mapToObj(number -> "ic" + number).toList();

    public static Social in(Path data, int people, int changes) throws Exception {
        Path folder = Cached.make(data.resolve("social-" + people + "-" + changes), path -> {
            try (SocialFiles files = new SocialFiles(path)) {
                new SocialGenerator(files, people).write(changes);
            }
        });
        return new Social(folder, people, changes);
    }

    public static String cypher(String query) {
        return Resources.text("social/" + query + ".cypher");
    }

    public Path graph() {
        return folder.resolve("graph.yaml");
    }

    public Replay replay() {
        return Replay.in(folder, changes);
    }

    /** The values of all parameters in the given one of a fixed series of draws. */
    public Map<String, Object> parameters(int draw) {
        long end = SocialGenerator.START + SocialGenerator.DAYS * SocialGenerator.DAY;
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("personId", person(draw));
        values.put("month", draw % 12 + 1L);
        values.put("person1Id", person(draw));
        values.put("person2Id", (person(draw) + people / 2) % people);
        values.put("firstName", "First_" + (3 + draw));
        values.put("maxDate", end - 200 * SocialGenerator.DAY);
        values.put("minDate", end - 60 * SocialGenerator.DAY);
        values.put("startDate", end - 300 * SocialGenerator.DAY);
        values.put("endDate", end - 30 * SocialGenerator.DAY);
        values.put("countryName", "Country_" + (10 + draw));
        values.put("countryXName", "Country_" + (20 + draw));
        values.put("countryYName", "Country_" + (40 + draw));
        values.put("tagName", "Tag_" + (20 + draw));
        values.put("tagClassName", "Class_" + (5 + draw));
        values.put("workFromYear", 2008L);
        return values;
    }

    /** Distinct for as many draws as there are people: the multiplier is a large prime. */
    private long person(int draw) {
        return (draw + 1) * 15_485_863L % people;
    }

    /** A JSON-lines file with IC10's parameters for so many people. */
    public Path ic10Bindings(int count) throws Exception {
        return Cached.make(
                folder.resolve("ic10-" + count + ".jsonl"),
                path -> Files.write(
                        path,
                        IntStream.range(0, count)
                                .mapToObj(draw -> Answer.JSON
                                        .valueToTree(ic10Parameters(draw))
                                        .toString())
                                .toList()));
    }

    public Map<String, Object> ic10Parameters(int draw) {
        return Map.of("personId", person(draw), "month", draw % 12 + 1L);
    }

    /** IC10's rows, each with its parameters, before or after all changes. */
    public Path ic10Answer(int count, boolean changed) throws Exception {
        Path answer = folder.resolve("answers/ic10-" + count + (changed ? ".final.jsonl" : ".initial.jsonl"));
        return Cached.make(answer, path -> {
            try (DuckDb db = new DuckDb()) {
                db.execute("CREATE TABLE bindings(personId BIGINT, month BIGINT)");
                for (int draw = 0; draw < count; draw++) {
                    db.execute("INSERT INTO bindings VALUES (" + person(draw) + ", " + (draw % 12 + 1) + ")");
                }
                for (SocialTable table : List.of(
                        SocialTable.PERSON,
                        SocialTable.PLACE,
                        SocialTable.PERSON_LOCATED_IN,
                        SocialTable.HAS_INTEREST,
                        SocialTable.KNOWS,
                        SocialTable.POST_CREATOR,
                        SocialTable.POST_TAG)) {
                    db.load(table.tableName(), folder.resolve(table.fileName()));
                    Path changeFile = folder.resolve(SocialFiles.CHANGES + table.fileName());
                    if (changed && Files.exists(changeFile)) {
                        db.apply(table.tableName(), changeFile, table.key());
                    }
                }
                Files.write(path, db.query(Resources.text("social/ic10.sql")));
            }
        });
    }
}
