package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.testing.SkewedGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each file in {@code pinned} holds a query, an empty line, and its plan for a {@link SkewedGraph} in {@code watch},
 * without the steps that only read tables or pick columns. {@code -Dpin} rewrites the plans.
 */
class PinnedPlansTest {
    private static final Path CASES = Path.of("src/test/resources/org/flinkcypher/plan/pinned");

    static List<Path> cases() throws IOException {
        try (Stream<Path> files = Files.list(CASES)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void isPlannedAsPinned(Path file) throws IOException {
        String query = Files.readString(file)
                .lines()
                .takeWhile(line -> !line.isBlank())
                .collect(Collectors.joining("\n"));
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true);
        String plan = Planner.plan(List.of(new NamedQuery("query", query)), SkewedGraph.SCHEMA, options)
                .explain()
                .lines()
                .filter(line -> !line.strip().matches("(Rows of|EndCheck|Scan|Project|Combine|Index \\w+ by) .*"))
                .map(line -> line.replaceAll("(; keeps .*| +\\[#.*)", "") + "\n")
                .collect(Collectors.joining());
        if (System.getProperty("pin") != null) {
            Files.writeString(file, query + "\n\n" + plan);
        }
        assertThat(file).hasContent(query + "\n\n" + plan);
    }

    @Test
    void theSizeOfATrailIsKnownWithoutListingIt() {
        PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true);
        String query = "MATCH ({flagged: true})-[l:T*1..3]->() WITH l WHERE all(t IN l WHERE t.amount > 5) RETURN ";
        Function<String, String> plan = returned -> Planner.plan(
                        List.of(new NamedQuery("query", query + returned)), SkewedGraph.SCHEMA, options)
                .explain();

        assertThat(plan.apply("size(l), count(*)")).doesNotContain("relationship(");
        assertThat(plan.apply("l")).contains("relationship(");
    }
}
