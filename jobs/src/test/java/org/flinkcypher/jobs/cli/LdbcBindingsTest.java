package org.flinkcypher.jobs.cli;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.output.JsonValues;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One job with a binding for every person answers each LDBC complex query as the query does for one at a time. */
class LdbcBindingsTest {
    static final Path LDBC = Path.of(System.getProperty("ldbc", "../ldbc"));
    static final String ABSENT = "The LDBC test data is not here; name its folder with -Dldbc=DIR";

    @TempDir
    Path scratch;

    @ParameterizedTest(name = "IC{0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
    void bindingsEqualOneByOne(int number) throws IOException {
        assumeTrue(Files.isDirectory(LDBC), ABSENT);
        Cases cases = Cases.read(LDBC.resolve("interactive.case.json"));
        Path graph = LDBC.resolve(cases.graph());
        Cases.Question question = cases.queries().stream()
                .filter(candidate -> candidate.name().equals("ic" + number + "-a"))
                .findFirst()
                .orElseThrow();
        String person = question.params().containsKey("personId") ? "personId" : "person1Id";
        List<Cases.Question> forEach = people().stream()
                .filter(id -> !id.equals(question.params().get("person2Id")))
                .map(id -> question.with(person, id))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Cases.Question one : forEach) {
            lines.add(JsonValues.text(one.params()));
        }
        Path bindings = Files.write(scratch.resolve("people.jsonl"), lines);
        long time = cases.times().get(cases.times().size() - 1);

        List<List<JsonNode>> oneByOne = Cases.askShell(forEach, graph, time);
        Map<Long, List<JsonNode>> answered = byPerson(person, graph, bindings, question, "query", "--as-of=" + time);
        Map<Long, List<JsonNode>> watched =
                byPerson(person, graph, bindings, question, "watch", "--every=" + cases.every() + "ms");

        assertThat(oneByOne).anyMatch(rows -> !rows.isEmpty());
        for (int i = 0; i < forEach.size(); i++) {
            Object id = forEach.get(i).params().get(person);
            List<JsonNode> rows = answered.getOrDefault(id, List.of()).stream()
                    .map(line -> line.get("row"))
                    .toList();
            assertThat(question.comparable(rows))
                    .as("query for %s", id)
                    .isEqualTo(question.comparable(oneByOne.get(i)));

            Map<String, Long> difference = new HashMap<>();
            oneByOne.get(i).forEach(row -> difference.merge(Cases.canonical(row, false), -1L, Long::sum));
            watched.getOrDefault(id, List.of())
                    .forEach(change -> difference.merge(
                            Cases.canonical(change.get("row"), false),
                            change.get("diff").asLong(),
                            Long::sum));
            difference.values().removeIf(weight -> weight == 0);
            assertThat(difference).as("watch for %s", id).isEmpty();
        }
    }

    /** All who ever exist. */
    private static List<Long> people() throws IOException {
        List<Long> ids = new ArrayList<>();
        for (String file : List.of("data/person.csv", "changes/person.csv")) {
            List<String> lines = Files.readAllLines(LDBC.resolve(file));
            int column = List.of(lines.get(0).split("\\|")).indexOf("id");
            lines.stream().skip(1).forEach(line -> ids.add(Long.valueOf(line.split("\\|")[column])));
        }
        return ids.stream().distinct().toList();
    }

    private static Map<Long, List<JsonNode>> byPerson(
            String person, Path graph, Path bindings, Cases.Question question, String verb, String option) {
        return Invocation.of(verb, option, "--graph", graph, "--bindings", bindings, "--format=jsonl", question.query())
                .lines()
                .stream()
                .map(Cases::parse)
                .collect(groupingBy(line -> line.get("binding").get(person).asLong()));
    }
}
